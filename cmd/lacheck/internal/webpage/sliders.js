
// The sliders of each point. A verdict is looked up in the program's ranges; what is computed here is only drawn.

const cannotTell = text => ({ verdict: "undecided", text });

// ruling takes α as text. Rounding it to float64 cannot carry it across an end, so strict comparisons are safe.
function ruling(data, k, alphaText) {
  const { start } = data, i = data.k.indexOf(k), alpha = Number(alphaText);
  if (k === start.k && alphaText === start.alpha && start.ruling) return start.ruling;
  if (i < 0) return cannotTell(`This page holds no ranges for k = ${k}.`);
  if (data.helps[i].some(([from, to]) => from < alpha && alpha < to)) return data.isSampled ? data.sampled : data.meets;
  if (data.possible[i].every(([from, to]) => alpha < from || to < alpha)) return data.misses;
  return cannotTell(data.isSampled ? "The ranges are only sampled, and no sample shows that this setting helps." : "The ranges leave this setting undecided, or it lies at an end of one.");
}

// strip returns a background with a cell for each ruling.
function strip(data, rulings) {
  const colours = rulings.map(r => r.verdict === "undecided" && [data.meets.text, data.sampled.text].includes(r.text) ? "likely" : r.verdict);
  const runs = colours.flatMap((colour, i) => colour === colours[i + 1] ? [] : `var(--${colour}) 0 ${100 * (i + 1) / colours.length}%`);
  return `linear-gradient(to right, ${runs})`;
}

// exponential writes e^log as the tables would.
function exponential(log) {
  const d = Math.expm1(log);
  if (d !== 0 && Math.abs(d) < 1e-5) return (d < 0 ? "1 − " : "1 + ") + Math.abs(d).toPrecision(4);
  return String(Number(Math.exp(log).toPrecision(d >= 0 && d < 1 ? 7 : 6)));
}

const edge = 1.35; // of the picture

// marks returns a path with the shape at each eigenvalue.
function marks(values, shape) {
  return values.filter(z => z.every(Number.isFinite)).map(z => {
    const [x, y] = scale(z, edge / Math.max(edge, ...z.map(Math.abs)));
    return `M${x.toFixed(4)} ${(-y).toFixed(4)}${shape}`;
  }).join("");
}

// estimate draws the eigenvalues and gives their radius, unless rounding leaves it few digits or on the wrong side of the target.
function estimate(form, data, k, alpha, found) {
  const shifted = cycleEigenvalues(data.cycle, k, alpha), target = k * data.logTarget;
  const logRadius = shifted.reduce((most, z) => Math.max(most, logModulus(z)), -Infinity);
  const rounding = 1e-13 * (Math.abs(target) + k * Math.min(1, Math.max(...data.base.map(z => abs(sub(z, [1, 0]))))));
  const unclear = Math.abs(logRadius - target) <= rounding || found.text === (logRadius < target ? data.misses : data.meets).text;
  const near = logRadius < Math.log(1e-9) ? "0" : unclear && (data.logTarget < 0 ? "that of the base method" : "1");
  const lost = !(logRadius < 700) ? "beyond float64" : near && `too close to ${near} to estimate`;
  form.radius.value = lost || exponential(logRadius);
  form.radius.dataset.digits = lost ? "" : Math.exp(logRadius);
  form.rate.value = lost ? "not estimated" : exponential(logRadius / k); // a root of a huge or tiny radius may be neither
  form.querySelector("path.cycle").setAttribute("d", marks(shifted.map(z => add(z, [1, 0])), "m0-.05l.045 .08h-.09z"));
  form.querySelector(".target").setAttribute("r", data.logTarget < 0 ? Math.exp(target) : 0);
}

// check marks the boxes that are wrong, and returns why.
function check(form) {
  const k = form.k.valueAsNumber, alpha = form.alpha.valueAsNumber;
  return [
    [form.k, Number.isInteger(k) && k >= 1 && k <= 1e9, "k must be a whole number from 1 to 1,000,000,000."],
    [form.alpha, alpha > 0 && alpha < 1, [0, 1].includes(alpha) ? "α must lie above 0 and below 1, and far enough from both for float64." : "α must be a number above 0 and below 1."],
  ].flatMap(([box, valid, why]) => {
    box.setAttribute("aria-invalid", !valid);
    return valid ? [] : why;
  }).join(" ");
}

function show(form, data) {
  const problem = check(form), k = form.k.valueAsNumber, alpha = form.alpha.value;
  const found = problem ? { verdict: "invalid", text: problem } : ruling(data, k, alpha);
  form.dataset.verdict = found.verdict;
  form.verdict.value = { holds: "Holds.", fails: "Fails.", undecided: "This page cannot tell.", invalid: "No setting." }[found.verdict];
  form.reason.value = found.text;
  if (problem) {
    form.range.value = form.radius.value = form.rate.value = "";
    form.querySelector("path.cycle").removeAttribute("d");
    form.querySelector(".target").removeAttribute("r");
    form.kSlider.style.backgroundImage = form.alphaSlider.style.backgroundImage = "";
    return;
  }
  const ranges = data.helps[data.k.indexOf(k)]?.map(range => range.join(" to ")).join(", ");
  form.range.value = ranges ? ranges + (data.isSampled ? " (sampled)" : "") : ranges === "" ? "none" : "not on this page";
  form.kSlider.value = 1 + data.k.findLastIndex(period => period <= k);
  form.kSlider.setAttribute("aria-valuetext", data.k[form.kSlider.value - 1]);
  form.alphaSlider.value = alpha;
  form.kSlider.style.backgroundImage = strip(data, data.k.map(period => ruling(data, period, alpha)));
  form.alphaSlider.style.backgroundImage = strip(data, Array.from({ length: 999 }, (_, i) => ruling(data, k, String((i + 1) / 1000))));
  if (data.cycle) estimate(form, data, k, Number(alpha), found);
}

for (const script of document.querySelectorAll("script.ranges")) {
  const source = script.dataset.like ? document.querySelector(`#${script.dataset.like} script`) : script;
  const data = JSON.parse(source.textContent), form = document.querySelector("#sliders").content.firstElementChild.cloneNode(true);
  script.after(form);
  form.k.value = data.start.k;
  form.alpha.value = data.start.alpha;
  form.kSlider.max = data.k.length;
  form.classList.toggle("drawn", Boolean(data.cycle));
  form.querySelector(".faster").hidden = !(data.logTarget < 0);
  form.querySelector(".likely").hidden = !data.isSampled && data.meets.verdict !== "undecided";
  form.querySelector("path.base").setAttribute("d", marks(data.base ?? [], "h0"));
  form.addEventListener("input", ({ target }) => {
    if (target === form.kSlider) form.k.value = data.k[target.value - 1];
    if (target === form.alphaSlider) form.alpha.value = target.value;
    show(form, data);
  });
  show(form, data);
}
