package expr

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

// expressionFaults maps an expression, on line 2 after the prelude, to parts of its error.
var expressionFaults = map[string]string{
	"A * A": "2:7: |ambiguous|@|.*", "A * u": "ambiguous|@|.*", "u * A": "ambiguous", "u * w'": "outer(x, y)", "u · w": "dot(x, y)",
	"A^2": "ambiguous|.^|@", "2^A": "ambiguous", "A²": ".^", "1/A": "ambiguous|./|solve", "B/B": "ambiguous", "u @ w.T": "inner product",
	"[1 -2]": "2:8: |MATLAB|[a, -b]", "[1 +2]": "MATLAB", "[1\n-2]": "MATLAB", "[1 2]": "commas", "[u [0]]": "commas", "[1, 2; 3, 4]": "[[1, 2], [3, 4]]",
	"softmax(A)": "ambiguous|axis", "logsumexp(A)": "axis", "norm(A)": `axis|"fro"`, "norm(A, 2)": "ambiguous", "norm(u, 3)": "1, 2 or",
	"norm(u, 1, ord = 1)": "twice", "sum(A, 1)": "count axes", "sum(u, axis = 1)": "no such axis", "sum(A, axes = 0)": "`axis`?",
	"sum(A, axis = 0, dim = 1)": "twice", "u - [[1], [2]]": "enlarge both", "u + w'": "transpose both", "u + B": "do not fit|a vector of 2 and a 2×3 matrix",
	"B @ u": "do not fit", "u' * B'": "do not fit", "2 @ u": "scale with *", "dot(A, u)": "two vectors", "dot(u, B[0])": "do not fit",
	"trace(B)": "square", "diag([[1], [2]])": "MATLAB", "solve(A, B[0])": "do not fit", "solve([[0.1, 0.2], [0.3, 0.6]], u)": "singular",
	"solve(ones(200, 200), ones(200))": "singular", "u[2]": "out of range|start at 0", "u[-3]": "out of range", "u[0.5]": "whole number",
	"u[x]": "constant", "u[0, 0]": "indices", "x[0]": "indices", "u[1:1]": "empty", "[]": "empty", "[1, u]": "the first is a scalar", "[A]": "scalars or vectors",
	"ones(0)": "at least 1", "linspace(0, 1, 1)": "at least 2", "randn(2)": "seed", "randn(2, seed = -1)": "at least 0",
	"1/0": "2:6: |divides by 0", "log(0)": "domain of log", "sqrt(-u)": "domain of sqrt", "(-8)^(1/3)": "not a real number", "0^-1": "undefined",
	"exp(1000)": "limit", "1e400": "limit", "9^9^9": "limit", "1e999999999": "limit", "1e-999999999": "limit", "ones(1e5, 1e5)": "limit",
	"eye(1e5)": "limit", "ones(mean(linspace(1, 1, 2e6)))": "exactly|limit", "zeros(1e30)": "limit", "outer(ones(1e5), ones(1e5))": "limit", "randn(1e9, seed = 1)": "limit",
	`load("gone.csv")`: "gone.csv", `load("nan.npy")`: "nan.npy|not finite", `load("cube.npy")`: "3 dimensions", `load("empty.npy")`: "0 numbers",
	"load(A)": "quotes", `"A.csv"`: "load(", `load("A`: "never closed", "(1 + 2": "2:5: |never closed", "(1, 2)": "one expression", "(1]": "wanted `)`",
	"2x": "2*x", "2(x + 1)": "2*(", "(x)(x)": ")*(", "x u": "x*u", "xu": "x*u", "u(0)": "u*(|u[0]", "pi(2)": "pi*(", "(1\nd = 2": "left open",
	"F.logsigmoid(x)": "-softplus(-x)", "np.log2(x)": "log(x)/log(2)",
	"e^x": "exp(x)", "u^T": "A'", "inv(A)": "solve", "max(x, 0)": "relu", "sigmiod(x)": "`sigmoid`?", "np.u": "unknown name", "exp": "exp(…)",
	"exp(1, 2)": "1 argument, not 2", "f(1); f(a, b) = a": "2 arguments, not 1", "f; f(a) = a": "is a function", "f(a = 1); f(a) = a": "in order",
	"sum(axis = 0, A)": "name = value", "|x|": "abs(x)", "√x": "sqrt", "u.cumsum()": "no method `cumsum`", "A.shape": "no method", "F.sum(1); F = A": "both a library and a value", "A.sum(1)": "count axes", "ones((1, 2, 3))": "one expression", "xⁿ": "unexpected", "\xff": "UTF-8", "x⁻": "not a number",
	"1 +": "end of the text", "c": "in terms of itself", "f(1); f(t) = f(t + 1)": "in terms of itself", "1 at x = 0": "own line",
}

// gameFaults maps a whole game to parts of its error.
var gameFaults = map[string]string{
	"learning_rate = 0.01; min x: x^2": "never used|gd(lr = …)",
	"":                                 "1:1: |no players", "x*y": "starts no statement", "serch x in [0, 1]": "`search`?", "min x y: x": "wanted `:`", "min x: x)": "end of the statement",
	"min x max y: xy": "x*y", "a = b\nb = a\nmin x: a*x": "itself", "min x[2] max y[2]: x + y": "scalar", "min x[]: x": "one or two sizes",
	"min x max y: x^2": "1:11: |`y` is absent", "min x, z: x*y\nmax y: y*z": "`z` is absent", "min x, y[x]: x": "constant", "min x[y], y: y": "constant",
	"a = 1\na = 2\nmin x: x": "2:1: |twice|line 1", "x = 1\nmin x: x": "2:5: |twice|at x", "min x: x; max x: x": "twice", "f(a, a) = a": "twice",
	"lr = 0.01\nmin x max y: x*y": "1:1: |using gd(lr", "f(lr) = lr; lr = 1; min x: f(x); using eg": "using eg(lr", "gd(lr = 1)": "using gd",
	"min x max y: x*y\nat x = 0": "omits|`y`", "min x: x; at x = 0, x = 1": "twice", "min x: x; at z = 0": "not a variable", "min x: x; at x = x": "constant",
	"min x[2]: sum(x); at x = [1, 2, 3]": "a vector of 3|a vector of 2", "min W[2, 3]: sum(W); at W = ones(3, 2)": "3×2",
	"min x: x; at x = 0; search x in [0, 1]": "both", "min x: x; search x in [1, 1]": "below", "min x: x; search x in 3": "[low, high]", "min x: x; search x = 1": "`in`",
	"field x[2]: 1": "one number for each", "field W[2, 3]: W'": "3×2", "step x: y; min y: y": "mixed", "step x: x; using gd": "method already",
	"min x: x; using gd; using eg": "already given", "min x: x; using gd(0.1)": "gd(lr = 0.1)", "min x: x; using gd(lr = 1, lr = 2)": "twice",
	"min x: x; using gd(lr = sin(pi))": "cannot be told from 0", "min x: x; using gd(lr = x)": "constant", "min x: x; using gd(lr = eye(2))": "a list",
	"min x[1000000000000]: sum(x)": "limit", "min x[6e6], y[6e6]: sum(x + y)": "limit|variables", "min W[9000, 1000]: sum((W @ W') @ (W @ W'))": "limit",
}

func expectFault(t *testing.T, input string, err error, parts string) {
	t.Helper()
	var fault *Error
	if !errors.As(err, &fault) {
		t.Errorf("%.60q: got %v, want an *Error", input, err)
		return
	}
	text := fmt.Sprintf("%s:%d:%d: %s\n%s", fault.File, fault.Line, fault.Column, fault.Message, fault.Hint)
	for part := range strings.SplitSeq(parts, "|") {
		if !strings.Contains(text, part) {
			t.Errorf("%.60q: the error lacks %q:\n%v", input, part, err)
		}
	}
	if len(err.Error()) > 1000 {
		t.Errorf("%.60q: the error has %d bytes", input, len(err.Error()))
	}
}

func TestRefusals(t *testing.T) {
	for text, parts := range expressionFaults {
		_, err := Compile("g", prelude+"c = "+text, testConfig())
		expectFault(t, text, err, parts)
	}
	for text, parts := range gameFaults {
		_, err := Compile("g", text, testConfig())
		expectFault(t, text, err, parts)
	}
}

func TestRefusedFlags(t *testing.T) {
	const game = "eps = 1; f(t) = t; min x max y: eps*x*y"
	for setting, parts := range map[string]string{
		"epsilon=1": "--set:1:1: |`epsilon`|it defines eps", "esp=1": "`eps`?", "x=1": "--at", "f=1": "function",
		"eps=1,eps=2": "twice", "eps": "wanted `=`", "eps=2*eps": "itself", "eps=1;eps=2": "end of the text", "eps=1/0": "--set:1:6: ", "eps=x": "constant",
	} {
		_, err := Compile("g", game, Config{Set: []string{setting}, SetName: "--set", AtName: "--at"})
		expectFault(t, setting, err, parts)
	}
	_, err := Compile("g", game, Config{At: "x=0"})
	expectFault(t, "x=0", err, "Config.At:1:1: |omits")
	_, err = mustCompile(t, game, Config{}).Point("--from", `x=load("A.csv"),y=0`)
	expectFault(t, "--from", err, "--from:1:3: |cannot be loaded")
	_, err = ParseCall("--method", "gd(lr=eps)")
	expectFault(t, "--method", err, "--method:1:7: |unknown name")
}

func repeated(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

func TestLimits(t *testing.T) {
	nested := func(n int) string { return "min x: " + strings.Repeat("(", n) + "x" + strings.Repeat(")", n) }
	mustCompile(t, nested(MaxNesting), Config{})
	for text, limit := range map[string]int{
		nested(MaxNesting + 1):                                                          MaxNesting,
		"min x: " + strings.Repeat("-", 5000) + "x":                                     MaxNesting,
		"min x: x" + strings.Repeat("^x", 5000):                                         MaxNesting,
		"min x: x" + strings.Repeat("'", 5000):                                          MaxNesting,
		strings.Repeat(" ", MaxText+1):                                                  MaxText >> 20,
		"min x: x*" + strings.Repeat("1", 5000):                                         MaxDigits,
		repeated(MaxDepth+1, "a%d = a%d\n") + "min x: a0":                               MaxDepth,
		repeated(MaxPlayers+1, "field x%d: %d\n"):                                       MaxPlayers,
		"f(" + repeated(MaxParameters, "a%d, b%d, ") + ") = 1":                          MaxParameters,
		tower(60, "f%d(f%[1]d(t))"):                                                     MaxNodes,
		tower(60, "f%d(f%[1]d(t))"+strings.Repeat("*1", 10_000)):                        MaxExpansion,
		"min x[1e7]: sum(" + strings.Repeat("sin(", 30) + "x" + strings.Repeat(")", 31): MaxNumbers,
		"s = 0" + repeated(2100, " + x%d*%d") + repeated(2100, "\nmin x%d: s + %d"):     MaxVisits,
	} {
		_, err := Compile("g", text, Config{})
		expectFault(t, text, err, fmt.Sprintf("limit of %d ", limit))
	}
}

func TestLongLinesAreCutAroundTheCaret(t *testing.T) {
	_, err := Compile("g", "min θ:\t"+strings.Repeat("θ + ", 100)+"$"+strings.Repeat(" + θ", 100), Config{})
	lines := strings.Split(err.Error(), "\n")
	if excerpt, caret := []rune(lines[1]), len(lines[2])-1; len(excerpt) > 130 || excerpt[caret] != '$' {
		t.Errorf("the caret misses:\n%v", err)
	}
}

func TestForeignNumbers(t *testing.T) {
	for text, parts := range map[string]string{
		"2e1.5": "2*10^1.5", "2e-.5": "2*10^-.5", "1_000": "`1_000`|as in 1000", "1'000": "as in 1000", "1 000": "without spaces",
		"1,000": "without commas", "1,500": "without commas", "[1,000]": "without commas", "[0,05]": "without commas",
		"1; using gd(lr = 0,1)": "without commas", "1; at x = 0,5": "without commas", "0x10": "decimal", "0b11": "decimal",
		"1e": "1e3|exp(1)", "2e-n": "2*10^n", "2e^x": "2*exp(x)", "1e1e1": "one exponent", "1.2.3": "one decimal point", "1..2": "one decimal point",
		"1d-3": "1e-3", "1f-3": "1e-3", "3j": "complex|3*j", "1e-3i": "complex", "10L": "suffix", "1.0_dp": "suffix", "2k": "2e3", "5%": "5/100",
		"2eps": "2*eps", "2exp(x)": "2*exp", "0x": "0*x", "[1 100]": "separate elements",
	} {
		_, err := Compile("g", prelude+"c = "+text, testConfig())
		expectFault(t, text, err, parts)
	}
	mustCompile(t, "c = [1,0,10,0.05,100]*2.*2'; min x: x*sum(c)", Config{})
}

func TestBinaryFiles(t *testing.T) {
	for _, head := range []string{
		"\x93NUMPY\x01\x00v\x00{'descr': '<f8'", "PK\x03\x04-\x00\x00\x00", "\x80\x04\x95\x09\x00\x00\x00\x00\x00\x00\x00]", "\x80\x02]q\x00K\x01a.",
		"8\x00\x00\x00\x00\x00\x00\x00{", "\x1f\x8b\x08\x00\x00\x00", "%PDF-1.7\n", strings.Repeat("\x00", MaxText+1),
	} {
		if _, err := Compile("g", head, Config{}); !errors.Is(err, ErrBinary) {
			t.Errorf("%.20q: got %v", head, err)
		}
	}
	_, err := Compile("g", "m\x00i\x00n\x00 \x00", Config{})
	expectFault(t, "UTF-16 without a mark", err, "save the file as UTF-8")
	if _, err = Compile("g", "\"\x1b[2J\"", Config{}); strings.Contains(err.Error(), "\x1b") {
		t.Errorf("got %q", err)
	}
}
