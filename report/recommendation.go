package report

import (
	"lacheck/dynamics"
	"lacheck/theorems"
)

// A Recommendation is the setting or schedule with the lowest worst rate that was found, as the
// field's strength varies by the margin. No eigenvalue grows more than tenfold within one of its stages.
type Recommendation struct {
	Plan
	Rate      Number           `json:"rate"`       // a step, for the field as it is
	WorstRate Number           `json:"worst_rate"` // an upper bound, unless the evidence is Sampled or Extrapolated
	Margin    float64          `json:"margin"`
	Verdict   theorems.Verdict `json:"verdict"` // on whether the worst rate is below 1 and the base method's worst
	Evidence  Evidence         `json:"evidence"`
	Covers    string           `json:"covers"` // "all"; "transverse" if neutral directions are left out; or "rotation" if Drift is

	Drift *Drift          `json:"drift,omitempty"`
	State dynamics.Policy `json:"state,omitempty"` // that it needs, if that is not the one asked for

	// With Options.For, Rate is at the value shown, WorstRate and Verdict are over all values, and this is Verdict without the margin.
	Throughout theorems.Verdict `json:"throughout,omitempty"`

	// With noise, the rates are those of the root mean square distance.
	Noise *Moments `json:"noise,omitempty"`

	RateRange *Range `json:"rate_range,omitempty"`
}

// Whole reports that there is a recommendation, that it leaves no drift, and that it is for the policy that was asked for.
func (r *Recommendation) Whole() bool { return r != nil && r.Drift == nil && r.State == "" }

// Drift is the slow modes that a recommendation for the rotation leaves. The rates are estimates, for one base step.
type Drift struct {
	Modes        int     `json:"modes"`
	Rate         float64 `json:"rate"`          // the largest of theirs, under the setting
	BaseRate     float64 `json:"base_rate"`     // and under the base method
	RotationRate float64 `json:"rotation_rate"` // that of the other modes, under the base method
}

// Guidance is what a point's answer leads with.
type Guidance struct {
	Recommended *Recommendation `json:"recommended"`
	Schedule    *Recommendation `json:"schedule"`                  // only with Options.Stages
	Usual       *Setting        `json:"usual,omitempty"`           // k = 5 and α = 0.5, to compare with
	BaseWorst   *Number         `json:"base_worst_rate,omitempty"` // of the base method, in samples of the margin
	Lacking     Lack            `json:"lacking,omitempty"`         // why nothing is recommended
	Gain        float64         `json:"schedule_gain,omitempty"`   // an estimate of how many times fewer steps a schedule would take, where it pays
	Headline    []string        `json:"headline"`                  // the same in sentences
}

// A Lack is the reason why nothing is recommended.
type Lack string

// The reasons.
const (
	NothingToGain  Lack = "nothing to gain"        // the base method converges, and no setting is known to beat it over the margin
	TooMuchGrowth  Lack = "too much growth"        // each setting known to help lets an eigenvalue grow over tenfold
	TooFragile     Lack = "too fragile"            // some setting helps, but none was found that survives the smallest margin
	NothingHelps   Lack = "nothing helps"          // no setting is known to
	TooLarge       Lack = "too large"              // to search
	Uncertain      Lack = "uncertain"              // the spectrum is known only in part, or poorly
	NoiseUnknown   Lack = "noise unknown"          // the noise radius of the base method is not known
	NotFollowed    Lack = "not followed"           // through the ranges of Options.For
	NoneForAll     Lack = "none for all values"    // of Options.For, that the search found
	NoneFromStarts Lack = "none from these starts" // of Options.From, among those that were tried
)
