// Package source reads what is to be analyzed: a game, a matrix or a spectrum.
// Small interfaces say what each can give of H, the Jacobian of the field.
package source

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/eigen"
	"lacheck/expr"
	"lacheck/game"
	"lacheck/report"
	"lacheck/theorems"
)

// A Source is an input that has been read. It and its points are safe for concurrent use.
type Source interface {
	Info() *Info
	// Bilinear reports that H is [[0, A], [−Aᵀ, 0]], and so that each point is a [Coupling].
	Bilinear() bool
	// Call reads a method, whose options may use the source's constants. Errors call the text name.
	Call(name, text string) (*expr.Call, error)
	// Fit completes a method with what the source holds for it, or refuses one that needs more.
	Fit(context.Context, *dynamics.Method) (*dynamics.Method, error)
	// Find returns the points to analyze, and the search if it took one.
	Find(context.Context, game.Options) ([]Point, *game.Search, error)
}

// Info describes a source.
type Info struct {
	Sizes       []int   // each player's number of variables
	Dim         int     // their sum
	IsMap       bool    // the input is the base map itself, which is run as gd with lr 1
	Constrained bool    // the variables stay in a set, onto which methods project
	Affine      bool    // H is the same everywhere
	Total       bool    // and the game is defined everywhere, without constraints
	Ranged      bool    // some constant is any number of an interval, so only enclosures mean anything
	MuchData    bool    // precision above float64 takes seconds or minutes, so only asking for digits raises it
	TooLarge    bool    // for the memory of a proof, which is then tried only on request
	Listed      bool    // the point is a [List], and no [Jacobian]
	Rounding    float64 // unit roundoff of the data's type
	Using       *expr.Call
	Constants   []string
	Methods     []*expr.Method // of the game's text
	Defined     []*expr.Method // of Config.Define
	Moment      []float64      // Adam's second moment, of Config.SecondMoment

	Players     []string // who minimizes what
	Set         []string // the constants that Config.Set replaced
	Constraints string   // as written
	Variables   []report.Variable
	Notes       []string
}

// An Accuracy says how exactly H is taken.
type Accuracy struct {
	Prove bool
	Prec  ball.Prec
	Noise float64 // relative error granted to the entries of the data
}

// A Point is a stationary point of a game, or the place that imported data describes.
type Point interface {
	X() []float64 // nil for imported data
	Locate(context.Context, Accuracy) (Place, error)
	// Class classifies the point. Without proof it knows only what the latest [Jacobian.Estimate] saw.
	Class(context.Context, Accuracy) game.Class
}

// A Place is what is known of a point at one accuracy.
type Place struct {
	X          []ball.Real
	Residual   *float64         // max |v|, for a point taken as given
	Proved     bool             // the point exists, and enclosures of H hold its Jacobian
	Stationary theorems.Verdict // in doubt only for a point taken as given
	NotSmooth  string           // if not empty, why there is no H to analyze

	// With constraints, a [Jacobian] is along the point's face, in its coordinates.
	Face        *game.Face
	Multipliers []ball.Real // of Face.Held
}

// A Jacobian is a point that gives H whole, and its products.
type Jacobian interface {
	Enclose(context.Context, Accuracy) (ball.Matrix, error)
	// Symmetric reports that H is, whatever its enclosure shows.
	Symmetric() bool
	// Estimate returns an H that the caller may overwrite. last promises that nothing more will be asked.
	Estimate(ctx context.Context, last bool) (*mat.Dense, error)
	Noise(context.Context, Accuracy) eigen.Noise
	// Rounding is the part of Noise that Estimate found where terms cancel. It may come from a single row.
	Rounding() eigen.Noise
	Field() (v dynamics.Field, at []float64)
}

// A Coupling is a point of a bilinear game.
type Coupling interface {
	SingularValues(context.Context, Accuracy) ([]ball.Real, error)
}

// A List is a point that gives only eigenvalues of H, and may leave some out.
type List interface {
	Eigenvalues(Accuracy) (_ eigen.Spectrum, partial bool)
}
