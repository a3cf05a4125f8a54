package schedule

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"lacheck/ball"
	"lacheck/expr"
	"lacheck/theorems"
)

// Limits of a schedule.
const (
	MaxStages = 256 // as written
	maxDepth  = 8
)

// Rate returns an exact α, at a precision that keeps it so however many digits it has.
func Rate(alpha *big.Rat) ball.Real {
	return ball.Rat(alpha, ball.Double+ball.Prec(alpha.Denom().BitLen()))
}

// Thousandths returns the exact α = n/1000. The searches for a setting take their α from those.
func Thousandths(n int) ball.Real { return Rate(big.NewRat(int64(n), 1000)) }

// Parse reads
//
//	stages = stage { "," stage }
//	stage  = count [ "*(" stages ")" ] ":" alpha
func Parse(text string) ([]Stage, error) {
	if strings.Count(text, ":") > MaxStages {
		return nil, fmt.Errorf("it is past the limit of %d stages", MaxStages)
	}
	return parse(text, 1)
}

func parse(text string, depth int) (stages []Stage, err error) {
	if depth > maxDepth {
		return nil, fmt.Errorf("it nests past the limit of %d levels", maxDepth)
	}
	for _, part := range splitOutside(text, ',') {
		s, err := parseStage(part, depth)
		if err != nil {
			return nil, err
		}
		if stages = append(stages, s); theorems.Steps(stages) > theorems.MaxK {
			return nil, fmt.Errorf("one pass is past the limit of %d base steps", theorems.MaxK)
		}
	}
	return stages, nil
}

func parseStage(text string, depth int) (s Stage, err error) {
	halves := splitOutside(text, ':')
	if len(halves) != 2 {
		return s, fmt.Errorf("%q is no stage; write K:ALPHA as in 30:0.45,140:0.4, or N*(STAGES):ALPHA to nest", strings.TrimSpace(text))
	}
	count, inner, nested := strings.Cut(halves[0], "*")
	if s.K, err = strconv.Atoi(strings.TrimSpace(count)); err != nil || s.K < 1 || s.K > theorems.MaxK {
		return s, fmt.Errorf("a stage's count must be a whole number from 1 to the limit of %d, not %q", theorems.MaxK, strings.TrimSpace(count))
	}
	if inner = strings.TrimSpace(inner); nested && !(strings.HasPrefix(inner, "(") && strings.HasSuffix(inner, ")")) {
		return s, errors.New("inner stages need parentheses, as in 4*(6:0.4):0.78")
	} else if nested {
		if s.Inner, err = parse(inner[1:len(inner)-1], depth+1); err != nil {
			return s, err
		}
	}
	alpha, err := expr.Numbers("α", halves[1])
	if err != nil || len(alpha) != 1 || alpha[0].Sign() <= 0 || alpha[0].Cmp(big.NewRat(1, 1)) >= 0 {
		return s, fmt.Errorf("a stage's α must be one number above 0 and below 1, not %q", strings.TrimSpace(halves[1]))
	}
	s.Alpha = Rate(alpha[0])
	return s, nil
}

// splitOutside splits at each separator that is in no parentheses.
func splitOutside(text string, separator rune) (parts []string) {
	depth, start := 0, 0
	for i, r := range text {
		switch {
		case r == '(':
			depth++
		case r == ')':
			depth--
		case r == separator && depth == 0:
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return append(parts, text[start:])
}
