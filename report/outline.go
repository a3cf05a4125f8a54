package report

// Outline is the evidence of float64 bounds on where the eigenvalues lie. What holds does so within all of those
// bounds, and what fails does so at an eigenvalue that is known to be there. Only some known ones are listed.
const Outline Evidence = "outline"
