package dynamics

// Degree bounds that of J as a polynomial in the entries of H. It returns false for an implicit method, whose J is none.
func (m *Method) Degree() (degree int, ok bool) {
	for _, op := range m.linearProgram() {
		if op.kind != combineKind && op.kind != normalizeKind && op.kind != projectKind {
			degree++
		}
	}
	return degree, !m.Implicit()
}
