// Draws the arrows between the boxes, wherever the browser has put them. The address says which box is chosen.
const HEAD = 7;
const drawing = document.getElementById("drawing");
const canvas = drawing.querySelector("svg");
const details = document.querySelector("aside");
const arrows = JSON.parse(drawing.dataset.arrows);
const boxes = new Map([...drawing.querySelectorAll(".box")].map((box) => [box.hash.slice(1), box]));
const chosen = () => (boxes.has(location.hash.slice(1)) ? location.hash.slice(1) : null);
const middle = (box) => ({ x: box.offsetLeft + box.offsetWidth / 2, y: box.offsetTop + box.offsetHeight / 2 });

function draw() {
  const id = chosen();
  const shown = arrows.filter((arrow) => (id ? arrow.source === id || arrow.target === id : arrow.always));
  for (const [own, box] of boxes) {
    const used = id !== null && shown.some((arrow) => arrow.source === id && arrow.target === own);
    const user = id !== null && shown.some((arrow) => arrow.target === id && arrow.source === own);
    box.classList.toggle("used", used);
    box.classList.toggle("user", user);
    box.classList.toggle("apart", id !== null && own !== id && !used && !user);
    box.ariaCurrent = own === id ? "true" : null;
  }
  const routes = shown.map(route);
  spread(routes.flatMap(({ start, end }) => [start, end]));
  const lanes = new Map();
  canvas.replaceChildren(...routes.map((one) => shape(one, id, lanes)));
}

// An end lies on the top (-1) or the bottom (1) of its box. Boxes side by side are joined underneath.
function route(arrow) {
  const [from, to] = [boxes.get(arrow.source), boxes.get(arrow.target)];
  const drop = middle(to).y - middle(from).y;
  const down = Math.abs(drop) < 5 ? 0 : Math.sign(drop);
  const end = (box, side, other) => ({ box, side, toward: middle(other).x, y: middle(box).y + (side * box.offsetHeight) / 2 });
  return { arrow, start: end(from, down || 1, to), end: end(to, -down || 1, from) };
}

// Gives each end its own place on its side of the box, in the order of where it leads.
function spread(ends) {
  for (const end of ends) {
    const beside = ends.filter(({ box, side }) => box === end.box && side === end.side).sort((a, b) => a.toward - b.toward);
    end.x = end.box.offsetLeft + (end.box.offsetWidth * (beside.indexOf(end) + 1)) / (beside.length + 1);
  }
}

// The points that an arrow passes: its ends, and a gap in each line of boxes between them.
function points({ start, end }, lanes) {
  const between = [...boxes.values()].filter((box) => (middle(box).y - start.y) * (end.y - middle(box).y) > 0);
  const lines = Map.groupBy(between, (box) => box.offsetTop);
  const passed = [start];
  for (const [key, line] of [...lines].sort(([a], [b]) => (a - b) * start.side)) {
    const [last, { y }] = [passed.at(-1), middle(line[0])];
    const wanted = last.x + ((end.x - last.x) * (y - last.y)) / (end.y - last.y);
    const taken = lanes.get(key) ?? lanes.set(key, []).get(key);
    const reach = (start.side * line[0].offsetHeight) / 2;
    const x = lane(wanted, line, taken);
    taken.push(x);
    passed.push({ x, y: y - reach }, { x, y: y + reach });
  }
  return [...passed, { x: end.x, y: end.y + end.side * HEAD }];
}

// The place nearest to the wanted one that is clear of the boxes and, if it can be, of other arrows.
function lane(wanted, line, taken) {
  const places = Array.from({ length: drawing.offsetWidth / 2 }, (_, step) => step * 2);
  const clear = places.filter((x) => line.every((box) => Math.abs(x - middle(box).x) > box.offsetWidth / 2 + 3));
  const cost = (x) => Math.abs(x - wanted) + (taken.some((other) => Math.abs(x - other) < 6) ? 60 : 0);
  return clear.reduce((best, x) => (cost(x) < cost(best) ? x : best), 0);
}

function shape(course, id, lanes) {
  const { arrow, start, end } = course;
  const width = Math.min(1 + Math.log10(arrow.weight || 1), 3);
  const neck = end.y + end.side * HEAD;
  const curves = points(course, lanes).map(({ x, y }, step, all) => {
    const last = all[step - 1];
    const turn = last && (start.side === end.side ? Math.max(last.y, y) + 16 : (last.y + y) / 2);
    return last ? `C${last.x},${turn} ${x},${turn} ${x},${y}` : `M${x},${y}`;
  });
  const group = element("g", {});
  group.classList.toggle("surprising", arrow.surprising);
  group.classList.toggle("used", arrow.source === id);
  group.classList.toggle("user", arrow.target === id);
  group.append(
    element("path", { d: curves.join(" "), "stroke-width": width }),
    element("polygon", { points: `${end.x},${end.y} ${end.x - 3 - width / 2},${neck} ${end.x + 3 + width / 2},${neck}` }),
  );
  return group;
}

function element(name, attributes) {
  const made = document.createElementNS(canvas.namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  return made;
}

// Following a link to an article would scroll the picture away, and take the focus from it.
function choose(id) {
  const [box, left, top] = [boxes.get(id) ?? boxes.get(chosen()), scrollX, scrollY];
  location.hash = id;
  scrollTo(left, top);
  details.scrollTop = 0;
  box?.focus({ preventScroll: true });
  box?.scrollIntoView({ block: "nearest" });
}

function neighbour(box, [right, down]) {
  const cost = (other) => {
    const [x, y] = [middle(other).x - middle(box).x, middle(other).y - middle(box).y];
    const [ahead, aside] = [x * right + y * down, Math.abs(x * down + y * right)];
    return ahead < 5 ? Infinity : right ? ahead + aside * 100 : ahead * 100 + aside;
  };
  return [...boxes.values()].filter((other) => cost(other) < Infinity).sort((a, b) => cost(a) - cost(b))[0];
}

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && chosen()) choose("overview");
  if (event.key in DIRECTIONS && event.target.matches(".box") && !event.altKey && !event.metaKey) {
    event.preventDefault();
    neighbour(event.target, DIRECTIONS[event.key])?.focus();
  }
  // From the chosen box, Tab leads into its details rather than through all the other boxes.
  if (event.key === "Tab" && !event.shiftKey && event.target === boxes.get(chosen())) {
    event.preventDefault();
    document.querySelector(":target a").focus();
  }
});

document.addEventListener("click", (event) => {
  const id = event.target.closest("a[href^='#']")?.hash.slice(1);
  if (!id) return;
  event.preventDefault();
  choose(id === chosen() ? "overview" : id);
});

addEventListener("hashchange", draw);
new ResizeObserver(draw).observe(drawing);
