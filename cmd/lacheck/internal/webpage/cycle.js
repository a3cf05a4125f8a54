
// The eigenvalues of one Lookahead cycle. Each is carried less 1, as [re, im],
// so that tiny steps keep their digits.

const add = (a, b) => [a[0] + b[0], a[1] + b[1]];
const sub = (a, b) => [a[0] - b[0], a[1] - b[1]];
const mul = (a, b) => [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]];
const scale = (a, t) => [a[0] * t, a[1] * t];
const conj = a => [a[0], -a[1]];
const abs = a => Math.hypot(a[0], a[1]);
const polar = (r, angle) => [r * Math.cos(angle), r * Math.sin(angle)];

// logModulus returns ln |1 + z|.
function logModulus(z) {
  return abs(z) < 0.5 ? Math.log1p(z[0] * (2 + z[0]) + z[1] * z[1]) / 2 : Math.log(abs(add(z, [1, 0])));
}

// cycleEigenvalues takes a view.Blocks. Values are not finite where float64 overflows.
function cycleEigenvalues(cycle, k, alpha) {
  return [
    ...cycle.shifted.map(z => scale(powerLessOne(z, k), alpha)),
    ...cycle.blocks.flatMap(block => blockEigenvalues(block, cycle.reset, k, alpha)),
  ];
}

// powerLessOne returns (1 + z)ᵏ − 1.
function powerLessOne(z, k) {
  const excess = Math.expm1(k * logModulus(z)), angle = k * Math.atan2(z[1], 1 + z[0]);
  return [excess * Math.cos(angle) - 2 * Math.sin(angle / 2) ** 2, (1 + excess) * Math.sin(angle)];
}

// The sync scales the parameter rows of Jᵏ − I by α; a reset also drops the state.
function blockEigenvalues(block, reset, k, alpha) {
  const size = reset ? block.params : block.increment.length;
  const rows = matrixPowerLessOne(block.increment, k).slice(0, size)
    .map((row, i) => row.slice(0, size).map(x => i < block.params ? alpha * x : x));
  return eigenvalues(rows).sort((a, b) => abs(a) - abs(b)).slice(block.neutral);
}

// matrixPowerLessOne returns (I + d)ᵏ − I.
function matrixPowerLessOne(d, k) {
  const compose = (a, b) => a.map((row, i) => row.map((x, j) => row.reduce((sum, y, l) => sum + y * b[l][j], x + b[i][j])));
  if (k === 1) return d;
  const half = matrixPowerLessOne(d, Math.floor(k / 2)), even = compose(half, half);
  return k % 2 ? compose(even, d) : even;
}

// eigenvalues runs the shifted QR algorithm in complex arithmetic on a real matrix.
function eigenvalues(matrix) {
  const unknown = matrix.map(() => [NaN, NaN]);
  const size = matrix.flat().reduce((most, x) => Math.max(most, Math.abs(x)), 1e-300);
  if (!Number.isFinite(size)) return unknown;
  const h = hessenberg(matrix.map(row => row.map(x => [x / size, 0])));
  const splits = i => i === 0 || abs(h[i][i - 1]) <= Number.EPSILON * Math.max(abs(h[i][i]) + abs(h[i - 1][i - 1]), 1e-20);
  for (let last = h.length - 1, tries = 1; last > 0; tries++) {
    let first = last;
    while (!splits(first)) first--;
    if (first === last) {
      last--;
      tries = 0;
    } else if (tries > 300) {
      return unknown;
    } else { // every tenth shift is odd, which breaks a stall
      sweep(h, first, last, tries % 10 ? wilkinsonShift(h, last) : add(h[last][last], polar(abs(h[last][last - 1]), tries)));
    }
  }
  return h.map((row, i) => scale(row[i], size));
}

function hessenberg(h) {
  for (let column = 0; column < h.length; column++) {
    for (let i = h.length - 2; i > column; i--) rotate(h, i, h[i][column], h[i + 1][column], 0, h.length - 1);
  }
  return h;
}

// sweep is one implicit QR step on rows first to last.
function sweep(h, first, last, shift) {
  rotate(h, first, sub(h[first][first], shift), h[first + 1][first], first, last);
  for (let i = first + 1; i < last; i++) rotate(h, i, h[i][i - 1], h[i + 1][i - 1], first, last);
}

// rotate applies to rows and columns i and i + 1 the unitary similarity that sends (a, b) to (r, 0).
function rotate(h, i, a, b, first, last) {
  if (abs(b) < 1e-300) return;
  const r = Math.hypot(abs(a), abs(b)), c = scale(a, 1 / r), s = scale(b, 1 / r);
  const turn = (x, y, c, s) => [add(mul(conj(c), x), mul(conj(s), y)), sub(mul(c, y), mul(s, x))];
  for (let j = first; j <= last; j++) [h[i][j], h[i + 1][j]] = turn(h[i][j], h[i + 1][j], c, s);
  for (let j = first; j <= last; j++) [h[j][i], h[j][i + 1]] = turn(h[j][i], h[j][i + 1], conj(c), conj(s));
}

// wilkinsonShift returns the eigenvalue of the trailing 2×2 block that is nearer its last entry.
function wilkinsonShift(h, i) {
  const half = scale(sub(h[i - 1][i - 1], h[i][i]), 0.5);
  const square = add(mul(half, half), mul(h[i - 1][i], h[i][i - 1]));
  const root = polar(Math.sqrt(abs(square)), Math.atan2(square[1], square[0]) / 2);
  const [one, other] = [add(half, root), sub(half, root)];
  return add(h[i][i], abs(one) < abs(other) ? one : other);
}
