package wording

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"lacheck/ball"
	"lacheck/internal/option"
	"lacheck/report"
	"lacheck/theorems"
)

// Notes on starts.
const (
	OneOfSeveral      = "There are %d stationary points, and this result is for %s; {Options.At} picks another."
	PointBeyondSearch = "The starts may reach a stationary point outside the box that was searched; {Options.At} looks for one from another place."
	StartsProjected   = "A start outside the constraints is first projected onto them."
	MeanGame          = "This is the basin of the mean of the sample's rows, with exact gradients. It says nothing of minibatches."
	thisPointOnly     = "Only runs that reach this very point count as converging. It has neutral directions, so one that rests elsewhere may have reached the same set of equilibria."
	noBox             = "To learn what share of a box of starts converges, give the box with {Options.From}, as in x=-3:3,y=-3:3."
)

// SettingName writes a plan, or nil as the base method.
func SettingName(plan *report.Plan) string {
	if plan == nil {
		return "the base method"
	}
	return plan.Name()
}

// Starts writes a box of starts as Options.From takes it, or less for one with many coordinates.
func Starts(h *report.Heading, box [][2]float64) string {
	if len(box) > mostCoordinates {
		return fmt.Sprintf("%d variables, %d of them with a range", len(box), len(report.Ranging(box)))
	}
	sides := h.Coordinates()
	for i, side := range box {
		if sides[i] += fmt.Sprintf(" = %g", side[0]); side[1] > side[0] {
			sides[i] += fmt.Sprintf(" to %g", side[1])
		}
	}
	return strings.Join(sides, ", ")
}

// leastShare is the smallest share that is written in digits.
const leastShare = 0.001

// Share writes a share in percent, rounded down, so that only the whole is 100%.
func Share(share float64) string {
	if share > 0 && share < leastShare {
		return "under 0.1%"
	}
	return fmt.Sprintf("%g%%", math.Floor(1000*share)/10)
}

// Radius writes a proved radius, rounded down.
func Radius(r float64) string { return ball.Float(r).Text(3, big.ToNegativeInf) }

// Fate says how a run ends, in words that follow "it".
func Fate(h *report.Heading, f report.Fate) string {
	at := ShortPoint(h, f.At)
	if f.Ending == report.Resting && f.At == nil {
		return "comes to rest at one of many other places"
	} else if at != "" {
		at = ", " + at
	}
	return map[report.Ending]string{
		report.Elsewhere:   "ends at another stationary point" + at,
		report.Resting:     "comes to rest elsewhere" + at,
		report.Cycling:     "ends in a cycle",
		report.Diverging:   "moves away",
		report.Stopped:     "overflows, leaves the domain or has no next step",
		report.Approaching: "is still approaching",
		report.Unsettled:   "has not settled",
	}[f.Ending]
}

// gap says why nothing is proved.
func gap(ctx context.Context, p *report.Point, g report.Gap) string {
	switch {
	case g == report.PointUnproved && slices.Contains(p.Doubts, report.Estimated):
		return option.Spell(ctx, "above 200 variables the point is proved only with {Options.Prove}")
	case g == report.NoContraction && p.Equilibria != nil:
		return "the point has neutral directions, in which nothing contracts"
	}
	return map[report.Gap]string{
		report.PointUnproved: "the point is not proved to be stationary, with a smooth field around it",
		report.NotEnclosed:   "the steps of an implicit or adaptive method cannot be bounded",
		report.Constrained:   "steps that are projected onto constraints cannot be bounded",
		report.NotStable:     "some starts near the point do not converge",
		report.NoContraction: "no contraction around the point could be proved",
	}[g]
}

// fromEverywhere lacks its subject.
func fromEverywhere(p *report.Point) string {
	if p.Equilibria != nil {
		return "reaches the set of equilibria from every start, as the field is affine (proved)"
	}
	return "converges from every start, as the field is affine (proved)"
}

// ExplainBasin fills in the sentences of a basin at the point p. given says that the setting was.
func ExplainBasin(ctx context.Context, b *report.Basin, p *report.Point, given bool) {
	switch {
	case given:
	case p.Recommended != nil:
		b.Notes = append(b.Notes, "No setting is given, so this is the one recommended near the point.")
	case b.Setting != nil:
		b.Notes = append(b.Notes, "No setting is given or recommended, so this is the fastest one near the point.")
	default:
		b.Notes = append(b.Notes, "No setting is given or recommended, so this is the base method alone.")
	}
	if mayRestOnSet(p, &b.Region) {
		b.Notes = append(b.Notes, thisPointOnly)
	}
	if b.Box == nil && !b.Everywhere {
		b.Notes = append(b.Notes, Note(ctx, noBox))
	}
	if explainRegion(ctx, &b.Region, p); b.Base != nil {
		explainRegion(ctx, b.Base, p)
	}
}

func explainRegion(ctx context.Context, r *report.Region, p *report.Point) {
	subject := "The base method"
	if r.Setting != nil {
		subject = "Lookahead with " + r.Setting.Name()
	}
	switch {
	case r.Everywhere:
		r.Summary = []string{subject + " " + fromEverywhere(p) + "."}
		return
	case r.Radius > 0:
		r.Summary = []string{subject + " converges from every start within " + Radius(r.Radius) + " of the point (proved)."}
	default:
		r.Summary = []string{subject + " is not proved to converge from any ball around the point: " + gap(ctx, p, cmp.Or(r.Unproved, report.NoContraction)) + "."}
	}
	var open float64
	for _, f := range r.Others {
		if underWay(f) {
			open += f.Share
		}
	}
	switch starts := Count(r.Samples, "sampled start"); {
	case r.Proved == nil:
	case *r.Proved == 1:
		r.Summary = append(r.Summary, "It converges from all the starts (proved).")
	case open == 0:
		r.Summary = append(r.Summary, fmt.Sprintf("%s Of %s, %s converge.", provedShare(*r.Proved), starts, Share(*r.Sampled)))
	case r.Steps == 0:
		r.Summary = append(r.Summary, provedShare(*r.Proved)+" The limit on work allowed no run, so the sampled share counts only starts that need none. The others may converge too.")
	default:
		r.Summary = append(r.Summary, fmt.Sprintf("%s Of %s, %s were seen to converge.", provedShare(*r.Proved), starts, Share(*r.Sampled)),
			fmt.Sprintf("Runs that were still under way after %d steps, %s of them all, may converge too.", r.Steps, Share(open)))
	}
}

func provedShare(share float64) string {
	switch {
	case share == 0:
		return "No share of the starts is proved to converge."
	case share < leastShare:
		return "The share of the starts that is proved to converge is " + Share(share) + "."
	}
	return "It converges from at least " + Share(share) + " of the starts (proved)."
}

// mayRestOnSet reports that some samples, which count as not converging, may have reached equilibria that the point is one of.
func mayRestOnSet(p *report.Point, r *report.Region) bool {
	return p.Equilibria != nil && slices.ContainsFunc(r.Others, func(f report.Fate) bool { return f.Ending == report.Elsewhere || f.Ending == report.Resting })
}

func underWay(f report.Fate) bool {
	return f.Ending == report.Approaching || f.Ending == report.Unsettled
}

// ExplainStarts makes the sentences of a report, whose one point has From, speak of those starts.
func ExplainStarts(ctx context.Context, r *report.Report) {
	p, from := &r.Points[0], r.Points[0].From
	for _, c := range []*report.Claim{from.Claim, from.Recommended, from.Schedule, from.PassedOver} {
		if c != nil {
			c.Summary = []string{SettingName(c.Setting) + " " + grounds(ctx, &r.Heading, p, c)}
		}
	}
	with := func(c *report.Claim) string { return "Lookahead with " + c.Summary[0] + "." }
	if r.Reason = from.Claim.Summary[0]; p.Setting == nil && r.Verdict != theorems.Holds {
		r.Reason = "no setting is proved to converge from these starts; " + r.Reason
	}
	if mayRestOnSet(p, &from.Claim.Region) {
		r.Notes = append(r.Notes, thisPointOnly)
	}
	if p.Scope == report.Local {
		p.Summary[0] = "What follows is for starts near the point. " + p.Summary[0]
		for i, line := range p.Headline {
			p.Headline[i] = nearThePoint.Replace(line)
		}
	}
	if from.Recommended != nil {
		p.Headline = slices.Insert(p.Headline, 1, with(from.Recommended))
	} else if p.Lacking == report.NoneFromStarts {
		p.Headline = []string{"No setting is recommended: none was seen to converge from these starts, among " + Count(from.Tried, "candidate") + " that would do near the point."}
	}
	if from.Schedule != nil {
		p.Headline = append(p.Headline, with(from.Schedule))
	}
	if c := from.PassedOver; c != nil {
		p.Headline = append(p.Headline, "Near the point the best would be "+c.Setting.Name()+", but it "+grounds(ctx, &r.Heading, p, c)+".")
	}
}

// nearThePoint limits the sentences of a headline to what they are about.
var nearThePoint = strings.NewReplacer("It shrinks", "Near the point it shrinks", "Without Lookahead, ", "Near the point and without Lookahead, ", "is recommended: ", "is recommended: near the point, ")

// grounds gives the reason for a claim's verdict, without its subject.
func grounds(ctx context.Context, h *report.Heading, p *report.Point, c *report.Claim) string {
	single := len(report.Ranging(p.From.Box)) == 0
	starts, sampled := "every given start", fmt.Sprintf("all %d sampled starts", c.Samples)
	if single {
		starts, sampled = "the start", "the start in a floating-point run"
	}
	from := func(f report.Fate) string { return cmp.Or(ShortPoint(h, f.Start), "a sampled start") }
	switch {
	case c.Everywhere:
		return fromEverywhere(p)
	case c.Verdict == theorems.Holds:
		return "converges to " + Point(h.Variables, p.X) + " from " + starts + " (proved)"
	case c.Refutation == report.AlmostAll:
		return "converges from almost no start, as the field is affine and the radius is not below 1 (proved)"
	case c.Refutation == report.Trapped:
		return "does not converge to " + Point(h.Variables, p.X) + " from " + from(*c.Counterexample) + ": that run keeps returning to a place away from it (proved), and in floating point it " + Fate(h, *c.Counterexample)
	case c.Verdict == theorems.Fails:
		return "does not converge from " + from(*c.Counterexample) + ": that run " + map[report.Refutation]string{
			report.LeavesDomain: "leaves the game's domain", report.Grows: "diverges",
		}[c.Refutation] + " (proved)"
	case len(c.Others) > 0:
		text := "was not seen to converge from " + from(c.Others[0]) + ": that run " + Fate(h, c.Others[0])
		if underWay(c.Others[0]) {
			text += fmt.Sprintf(" after %d steps", c.Steps)
		}
		return text + " (sampled)"
	case c.Unproved != "":
		return "converges from " + sampled + ", but that is not proved: " + gap(ctx, p, c.Unproved)
	case single || *c.Proved == 0:
		return "converges from " + sampled + ", but no proof was found within the work allowed"
	}
	return "converges from " + sampled + ", but only " + Share(*c.Proved) + " of the box was proved within the work allowed"
}
