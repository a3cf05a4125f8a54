package analysis

import (
	"lacheck/analysis/internal/source"
	"lacheck/report"
)

// The results are the plain values of package [report], so that one import serves a program.
type (
	Report         = report.Report
	Heading        = report.Heading
	Variable       = report.Variable
	Leftover       = report.Leftover
	Cover          = report.Cover
	Parameter      = report.Parameter
	Evidence       = report.Evidence
	Point          = report.Point
	Eigenvalue     = report.Eigenvalue
	Ranges         = report.Ranges
	Theorem        = report.Theorem
	Assumption     = report.Assumption
	AlphaRow       = report.AlphaRow
	Setting        = report.Setting
	Recommendation = report.Recommendation
	Plan           = report.Plan
	Stage          = report.Stage
	Number         = report.Number
	Range          = report.Range
	Equilibria     = report.Equilibria
	Advice         = report.Advice
	Noise          = report.Noise
	NoiseLevel     = report.NoiseLevel
	Moments        = report.Moments
	Simulation     = report.Simulation
	Run            = report.Run
	Ending         = report.Ending
	Value          = report.Value
	Trajectory     = report.Trajectory
	Comparison     = report.Comparison
	Standing       = report.Standing
	Score          = report.Score
	Skipped        = report.Skipped
	Series         = report.Series
	Row            = report.Row
	Cell           = report.Cell
	Convergence    = report.Convergence
	Question       = report.Question
	Change         = report.Change
	Basin          = report.Basin
	Region         = report.Region
	Fate           = report.Fate
	Starts         = report.Starts
	Claim          = report.Claim
	Diagnosis      = report.Diagnosis
)

// Their constants.
const (
	Schema            = report.Schema
	Proved            = report.Proved
	Numerical         = report.Numerical
	Outline           = report.Outline
	Partial           = report.Partial
	Sampled           = report.Sampled
	Converged         = report.Converged
	Approaching       = report.Approaching
	Elsewhere         = report.Elsewhere
	Cycling           = report.Cycling
	Diverging         = report.Diverging
	Stopped           = report.Stopped
	Resting           = report.Resting
	Wandering         = report.Wandering
	Unsettled         = report.Unsettled
	AskAnalysis       = report.AskAnalysis
	AskActive         = report.AskActive
	AskGoal           = report.AskGoal
	AskLeading        = report.AskLeading
	AskTheorem4       = report.AskTheorem4
	AskTheorem5       = report.AskTheorem5
	AskWindows        = report.AskWindows
	AskSetting        = report.AskSetting
	CheckpointVersion = source.CheckpointVersion
)
