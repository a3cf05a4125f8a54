package kernel

// Go needs NEON on arm64, so every processor has it.
func widestLanes() int { return 4 }
