package wording

// Notes on Jacobians that are too large to treat whole. They pass through option.Spell.
const (
	TooManyRows     = "The Jacobian has %d rows, more than the limit of %d for a whole matrix. " + unlessSparse
	TooMuchMemory   = "The whole Jacobian would need about %.1f GB of memory, more than {Options.Memory} allows. " + unlessSparse
	unlessSparse    = "Unless it is sparse, only its %d largest eigenvalues are computed ({Options.Top})."
	StateByProducts = "With kept or reset optimizer state, a search for k and α would need about %.1f GB of memory, more than {Options.Memory} allows. Unless the Jacobian is sparse, only a given setting can then be checked."

	outlined = "The Jacobian is large and sparse, so its eigenvalues were not all computed. The results rest on an outline, a region that holds them all. " +
		"A claim holds only if it is true everywhere in that region, and a radius that the outline leaves open is shown as a range."
)
