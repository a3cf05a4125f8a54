package webpage

import "strings"

// Quote joins words into a line that a POSIX shell splits into the same words.
func Quote(words ...string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_+=.,/:@"
	quoted := make([]string, len(words))
	for i, word := range words {
		if word == "" || word[0] == '=' || strings.Trim(word, plain) != "" {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		quoted[i] = word
	}
	return strings.Join(quoted, " ")
}
