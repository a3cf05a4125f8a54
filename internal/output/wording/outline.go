package wording

// Notes on Jacobians that are too large to treat whole. They pass through option.Spell.
const (
	TooManyRows     = "The Jacobian has %d rows, more than the limit of %d for a whole matrix. " + unlessSparse
	TooMuchMemory   = "The whole Jacobian would need about %.1f GB of memory, more than {Options.Memory} allows. " + unlessSparse
	unlessSparse    = "So unless it is sparse, only its %d largest eigenvalues are computed ({Options.Top})."
	StateByProducts = "With kept or reset optimizer state, a search for k and α would need about %.1f GB of memory, more than {Options.Memory} allows. Only a given setting can then be checked."

	Outlined = "The Jacobian is large and sparse, so its spectrum is outlined: bounds say where all the eigenvalues lie, and only some that are known to be there are listed, " +
		"without their multiplicities. What holds does so everywhere within those bounds. A radius is a range where they leave it open."
)
