// Package analysis is the front door of lacheck: a game and options in, a
// [Report] out.
//
// [Analyze] finds the stationary points, encloses the spectrum of the base method
// at each, checks the assumptions of Theorems 4 and 5 and Corollaries 7 and 8, and
// finds the periods k and rates α for which Lookahead helps. It starts in float64
// and raises the precision only while a verdict or a digit is in doubt.
//
// [Simulate] runs the real dynamics, [Compare] ranks the base methods, and [Sweep]
// repeats the analysis as one value varies. [BasinContext] says from how far a
// setting converges, and [Diagnose] estimates from a log whether a run turns.
package analysis
