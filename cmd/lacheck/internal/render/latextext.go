package render

import (
	"fmt"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Each list pairs a character with its spelling in LaTeX without packages. Braces
// keep [ and * from being read as arguments of \\, and quotes from forming ligatures.
const (
	latexLetters = `# \# $ \$ % \% & \& _ \_ { \{ } \} [ {[} ] {]} * {*} \ \textbackslash{} ^ \textasciicircum{}
		~ \textasciitilde{} < \textless{} > \textgreater{} | \textbar{} " \texttt{\char34} ' {'} ` + "` {`} ‘ {`} “ {``}" + `
		’ {'} ” {''} – \textendash{} — \textemdash{} ‐ {-} ‑ {-} … \dots{} ß \ss{} æ \ae{} Æ \AE{} œ \oe{} Œ \OE{}
		ø \o{} Ø \O{} ł \l{} Ł \L{} ı \i{} Α A Β B Ε E Ζ Z Η H Ι I Κ K Μ M Ν N Ο O Ρ P Τ T Χ X`
	latexSymbols = `α \alpha β \beta γ \gamma δ \delta ε \varepsilon ϵ \epsilon ζ \zeta η \eta θ \theta ϑ \vartheta
		ι \iota κ \kappa λ \lambda μ \mu ν \nu ξ \xi ο o π \pi ϖ \varpi ρ \rho ϱ \varrho σ \sigma ς \varsigma τ \tau
		υ \upsilon φ \varphi ϕ \phi χ \chi ψ \psi ω \omega Γ \Gamma Δ \Delta Θ \Theta Λ \Lambda Ξ \Xi Π \Pi Σ \Sigma
		Υ \Upsilon Φ \Phi Ψ \Psi Ω \Omega ℓ \ell ± \pm − - × \times · \cdot ⋅ \cdot ∙ \bullet ∗ \ast ÷ \div ∕ / ⊙ \odot
		≤ \leq ≥ \geq ≠ \neq ≈ \approx ∈ \in ∞ \infty √ \surd ∇ \nabla ∂ \partial ‖ \| ′ ' ⊤ ^\top ← \leftarrow
		→ \rightarrow ↦ \mapsto ° ^\circ`
	latexAccents = "\u0300 ` \u0301 ' \u0302 ^ \u0303 ~ \u0304 = \u0306 u \u0307 . \u0308 \" \u030a r \u030b H \u030c v \u0323 d \u0327 c"

	raised  = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱʲᵏᵀ"
	lowered = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₒₓₕₖₗₘₙₚₛₜᵢⱼ"
)

var latexSpellings = sync.OnceValue(func() map[rune]string {
	spellings := map[rune]string{}
	for list, form := range map[string]string{latexLetters: "%s", latexSymbols: "$%s$", latexAccents: `\%s`} {
		words := strings.Fields(list)
		for i := 0; i < len(words); i += 2 {
			spellings[[]rune(words[i])[0]] = fmt.Sprintf(form, words[i+1])
		}
	}
	return spellings
})

// latexText spells text so that pdflatex prints it as it is.
func latexText(s string) string { return latexRunes([]rune(norm.NFC.String(oneLine(s)))) }

func latexRunes(runes []rune) string {
	var letters []string
	for i, r := range runes {
		accent, known := latexSpellings()[r]
		switch last := len(letters) - 1; {
		case known && unicode.IsMark(r) && last >= 0:
			letters[last] = accent + "{" + letters[last] + "}"
		case r == '-' && (i == 0 || i+1 == len(runes) || !unicode.IsLetter(runes[i-1]) || !unicode.IsLetter(runes[i+1])):
			letters = append(letters, latexRune('−')) // a hyphen only between letters
		default:
			letters = append(letters, latexRune(r))
		}
	}
	return strings.Join(letters, "")
}

// latexRune gives the code point of a character that LaTeX's standard fonts lack.
func latexRune(r rune) string {
	spelling, known := latexSpellings()[r]
	switch plain := norm.NFKD.String(string(r)); {
	case known && !unicode.IsMark(r):
		return spelling
	case r <= unicode.MaxASCII:
		return string(r)
	case strings.ContainsRune(raised, r):
		return `\textsuperscript{` + latexRunes([]rune(plain)) + "}"
	case strings.ContainsRune(lowered, r):
		return `\textsubscript{` + latexRunes([]rune(plain)) + "}"
	case plain != string(r):
		return latexRunes([]rune(plain)) // a letter and its accents, or a variant such as 𝑥
	}
	return fmt.Sprintf(`\texttt{<U+%04X>}`, r)
}
