// Generated inputs: .aut files of several shapes, each of about `size` transitions, and machines.

function generator(seed) {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

/** `fill` is handed a function that adds a transition, and returns the number of states. */
function aut(fill) {
  const chunks = [];
  let [lines, count] = [[], 0];
  const flush = () => chunks.push(Buffer.from(lines.splice(0).join("")));
  const states = fill((source, label, target) => {
    lines.push(`(${source},"${label}",${target})\n`);
    if (++count % 65536 === 0) flush();
  });
  flush();
  return Buffer.concat([Buffer.from(`des (0,${count},${states})\n`), ...chunks]);
}

/** The product of copies of a component, which is given as its transitions. A last, counting one makes up the size. */
function interleaved(size, component) {
  const [steps, phases] = [component(0).length, 1 + Math.max(...component(0).map(([from]) => from))];
  const transitions = (parts) => phases ** parts * ((parts * steps) / phases + 1);
  let parts = 1;
  while (transitions(parts + 1) <= size) parts++;
  const [rounds, all] = [Math.round(size / transitions(parts)), Array.from({ length: parts }, (_, part) => component(part))];
  return aut((add) => {
    const states = phases ** parts * rounds;
    for (let state = 0; state < states; state++) {
      for (let part = 0, unit = 1; part < parts; part++, unit *= phases) {
        for (const [from, label, to] of all[part]) if (Math.floor(state / unit) % phases === from) add(state, label, state + (to - from) * unit);
      }
      add(state, "tick", (state + phases ** parts) % states);
    }
    return states;
  });
}

export const shapes = {
  random: (size, seed = 1) =>
    aut((add) => {
      const [below, states] = [generator(seed), Math.floor(size / 4)];
      for (let step = 0; step < states * 4; step++) add(step >> 2, ["tau", "a", "b", "c"][below(4)], below(states));
      return states;
    }),
  // Workers, each a cycle of one visible step and three silent ones.
  product: (size) => interleaved(size, (part) => [[0, `work${part}`, 1], [1, "tau", 2], [2, "tau", 3], [3, "tau", 0]]),
  // Senders that try again until a lossy channel delivers. Every other one has labels of its own.
  protocols: (size) => interleaved(size, (part) => [[0, `send(${part >> 1}, data)`, 1], [1, "tau", 2], [2, "tau", 1], [2, "tau", 3], [3, `deliver(${part >> 1}, data)`, 4], [4, "tau", 0]]),
  "τ chain": (size) =>
    aut((add) => {
      for (let state = 0; state < size; state++) add(state, "tau", state + 1);
      return size + 1;
    }),
  "τ tree, own actions": (size) =>
    aut((add) => {
      const leaves = Math.floor(size / 3);
      for (let child = 1; child < 2 * leaves - 1; child++) add((child - 1) >> 1, "tau", child);
      for (let leaf = leaves - 1; leaf < 2 * leaves - 1; leaf++) add(leaf, `a${leaf}`, 2 * leaves - 1);
      return 2 * leaves;
    }),
  "a·τ chain": (size) =>
    aut((add) => {
      for (let state = 0; state < size; state++) add(state, state % 2 ? "tau" : "a", state + 1);
      return size + 1;
    }),
  "τ chain, own actions": (size) =>
    aut((add) => {
      const states = Math.floor(size / 2);
      for (let state = 0; state < states; state++) {
        add(state, "tau", state + 1);
        add(state, `a${state}`, state);
      }
      return states + 1;
    }),
  "dense order": (size) =>
    aut((add) => {
      const states = Math.round(Math.sqrt(2 * size));
      for (let low = 0; low < states; low++) for (let high = low + 1; high < states; high++) add(low, "a", high);
      return states;
    }),
  // The rest are hard for signatures too. Here the order is silent, and closed to a cycle.
  "dense silent ring": (size) =>
    aut((add) => {
      const states = Math.round(Math.sqrt(2 * size));
      for (let low = 0; low < states; low++) {
        for (let high = low + 1; high < states; high++) add(low, (low + high) % 2 ? "a" : "tau", high);
      }
      add(states - 1, "b", 0);
      return states;
    }),
  // Two equal states with a step to each state of a ring that comes apart one state at a time.
  "twin hubs": (size) =>
    aut((add) => {
      const ring = Math.floor(size / 3);
      for (let state = 0; state < ring; state++) add(state, state ? "a" : "b", (state + 1) % ring);
      for (const hub of [ring, ring + 1]) for (let state = 0; state < ring; state++) add(hub, "c", state);
      return ring + 2;
    }),
  // A silent chain and a second chain, each of which must lose a state before the other can.
  ladder: (size) =>
    aut((add) => {
      const rungs = Math.floor(size / 3);
      for (let rung = 1; rung < rungs; rung++) {
        add(rung, "tau", rung - 1);
        add(rung, "a", rungs + rung - 1);
      }
      for (let rung = 0; rung < rungs; rung++) add(rungs + rung, "b", rung);
      return 2 * rungs;
    }),
};

/** Model text in which each of five inputs permutes the states, with five random outputs. */
export function permutationMachine(states, seed = 1) {
  const [below, chunks] = [generator(seed), [Buffer.from("mealy m\ninit 0\n")]];
  for (const input of "abcde") {
    const targets = Array.from({ length: states }, (_, state) => state);
    for (let last = states - 1; last > 0; last--) {
      const other = below(last + 1);
      [targets[last], targets[other]] = [targets[other], targets[last]];
    }
    chunks.push(Buffer.from(targets.map((target, state) => `${state}->${target}:${input}/${below(5)}\n`).join("")));
  }
  return Buffer.concat(chunks);
}

/** A ring with one marked state, whose ADS has a level for each of the others. */
export const ringMachine = (states) =>
  `mealy ring\n${Array.from({ length: states }, (_, state) => `${state} -> ${(state + 1) % states} : a / ${Number(state === 0)}\n`).join("")}`;

/** Two random PIOTSs, r and s, that are strongly related: s is r with each state split in two. */
export function probabilisticPair(states, seed = 1) {
  const below = generator(seed);
  const rows = Array.from({ length: states }, (_, state) => {
    const later = () => state + 1 + below(states - state - 1);
    const spread = (pair) => pair.map((move, side, _, share = 1 + (state % 6)) => [...move, side ? 7 - share : share]);
    const outputs = state + 1 < states && below(4) ? spread([["!o1", later()], ["!o2", later()]]) : [];
    const target = below(states - 1);
    return [...outputs, ...spread([["?i1", target], ["?i1", target + 1]]), ["?i2", (state + 1) % states, 7]];
  });
  const system = (name, copies) => {
    const lines = rows.flatMap((row, state) => copies.flatMap((from) => row.map(([action, target, share]) => `q${state}${from} -> q${target}${copies[below(copies.length)]} : ${action} @ ${share}/7`)));
    return `piots ${name}\nport 1 : ?i1 !o1\nport 2 : ?i2 !o2\ninit q0\n${lines.join("\n")}\n`;
  };
  return system("r", [""]) + system("s", ["", "'"]);
}

/** MDPs with four actions of three outcomes in each state: for each, its reward and its targets. */
export const decisionShapes = {
  random(states, seed = 1) {
    const below = generator(seed);
    const targets = (first = below(states), gap = 1 + below(states / 2 - 1)) => [first, (first + gap) % states, (first + gap + 1 + below(states / 2 - 1)) % states];
    return Array.from({ length: states }, () => Array.from({ length: 4 }, () => [below(100) / 10, targets()]));
  },
  /** A torus on which a step may slip sideways, and a few cells pay or cost. */
  grid(states, seed = 1) {
    const [below, side] = [generator(seed), Math.round(Math.sqrt(states))];
    const ways = [[0, 1], [1, 0], [0, side - 1], [side - 1, 0]];
    return Array.from({ length: side * side }, (_, cell) => {
      const next = (way) => ((Math.floor(cell / side) + ways[way % 4][0]) % side) * side + ((cell + ways[way % 4][1]) % side);
      const reward = below(1000) ? -0.1 : [10, -10][below(2)];
      return ways.map((_, way) => [reward, [next(way), next(way + 1), next(way + 3)]]);
    });
  },
};

export const ODDS = [0.8, 0.1, 0.1];

export function decisionText(rows, discount) {
  const lines = rows.map((row, state) => row.map(([reward, targets], action) => targets.map((target, at) => `s${state} -> s${target} : a${action} @ ${ODDS[at]} reward ${reward}\n`).join("")).join(""));
  return `mdp m\ninit s0\ndiscount ${discount}\n${lines.join("")}`;
}

/** A random DATA* with six clocks, one for each action, and some forks. `scale` multiplies its constants. */
export function timedText(name, locations, scale = 1, seed = 1) {
  const below = generator(seed);
  const bound = (clock = below(6), low = 1 + below(5)) => [`c${clock} >= ${low * scale}`, `${low * scale} <= c${clock} < ${(low + 3 + below(9)) * scale}`][Number(!below(3))];
  const edge = (source, target, action) => `l${source} -> l${target % locations} : a${action} [${bound()}] reset c${action}\n`;
  const lines = Array.from({ length: locations }, (_, at, first = below(6)) => edge(at, at + 1, first) + edge(at, below(locations), (first + 1 + below(5)) % 6) + (below(200) ? "" : edge(at, below(locations), first)));
  return `timed ${name}\ninit l0\n${lines.join("")}`;
}
