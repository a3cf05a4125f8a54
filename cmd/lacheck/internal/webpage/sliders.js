
// Moves each point's eigenvalues and radius with its sliders.

const edge = 1.35; // of the picture

// exponential writes e^log as the tables would.
function exponential(log) {
  const d = Math.expm1(log);
  if (!Number.isFinite(d)) return "beyond float64";
  if (d !== 0 && Math.abs(d) < 1e-5) return (d < 0 ? "1 − " : "1 + ") + Math.abs(d).toPrecision(4);
  return Math.exp(log).toPrecision(d >= 0 && d < 1 ? 7 : 6);
}

// verdict takes the size of the largest shifted eigenvalue, which sets the rounding error.
function verdict(data, k, logRadius, size) {
  const target = k * data.logTarget;
  const near = log => Math.abs(logRadius - log) <= 1e-9 * Math.abs(log) + 1e-13 * k * Math.min(1, size);
  if (Number.isNaN(logRadius)) return "cannot be judged in float64";
  if (near(target) || near(0)) return "is on a boundary, where this page cannot tell";
  if (logRadius > 0) return data.terms.above;
  if (data.partial) return logRadius < target ? "is not refuted" : "is not faster than the base method";
  if (data.goal !== "accelerate") return data.terms.below;
  return logRadius < target ? "is faster than the base method" : data.terms.below + ", but is slower than the base method";
}

// marks returns a path with the shape at each eigenvalue.
function marks(values, shape) {
  return values.filter(z => z.every(Number.isFinite)).map(z => {
    const [x, y] = scale(z, edge / Math.max(edge, ...z.map(Math.abs)));
    return `M${x.toFixed(4)} ${(-y).toFixed(4)}${shape}`;
  }).join("");
}

function show(form, data) {
  if (!form.checkValidity()) {
    form.radius.value = form.rate.value = "";
    form.verdict.value = "needs a whole k of 1 or more, and α between 0 and 1";
    return;
  }
  const k = form.k.valueAsNumber, shifted = cycleEigenvalues(data, k, form.alpha.valueAsNumber);
  const logRadius = shifted.reduce((most, z) => Math.max(most, logModulus(z)), -Infinity);
  form.radius.value = exponential(logRadius);
  form.radius.title = Math.exp(logRadius);
  form.rate.value = exponential(logRadius / k);
  form.verdict.value = verdict(data, k, logRadius, Math.max(...data.base.map(z => abs(sub(z, [1, 0])))))
    + (data.leftOut ? ", outside the neutral directions" : "");
  form.querySelector("path.cycle").setAttribute("d", marks(shifted.map(z => add(z, [1, 0])), "m0-.045l.04 .07h-.08z"));
  form.querySelector(".target").setAttribute("r", data.logTarget < 0 ? Math.exp(k * data.logTarget) : 0);
}

for (const form of document.querySelectorAll(".sliders")) {
  const data = JSON.parse(form.querySelector("script").textContent);
  const twins = { k: form.kSlider, kSlider: form.k, alpha: form.alphaSlider, alphaSlider: form.alpha };
  form.addEventListener("input", ({ target }) => {
    twins[target.name].value = target.value;
    show(form, data);
  });
  form.querySelector("path.base").setAttribute("d", marks(data.base, "h0"));
  form.hidden = false;
  show(form, data);
}
