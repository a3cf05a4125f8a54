package kernel

import "golang.org/x/sys/cpu"

func widestLanes() int {
	switch x := &cpu.X86; {
	case !x.HasAVX2 || !x.HasFMA:
		return 0
	case x.HasAVX512F && x.HasAVX512DQ && x.HasBMI2:
		return 8
	}
	return 4
}
