// What there is to say of a frame and of a cell.

/** @import { Replay } from "./replay.js" */
/** @import { Step } from "./types" */

/** @param {Replay} replay @param {number} place */
const position = (replay, place) => `(${replay.coordinates(place).join(", ")})`;

/** @param {Replay} replay @param {Step} step @param {string} where */
function sentence(replay, { mover, to, heading, gait, holds }, where) {
  const [subject, start] = mover ? ["The traveller", "starts"] : ["Light", "is emitted"];
  const verbs = { start, step: "arrives", jump: "lands", pivot: "pivots", stay: "stays" };
  const verb = gait !== "start" && replay.piece(to).blocks ? "bumps" : verbs[gait];
  return `${subject} ${verb} at ${where}, heading ${replay.art.headings[heading]}${holds ? `: ${holds}` : ""}`;
}

/** @param {Replay} replay */
export function frameFacts(replay) {
  const shot = replay.film?.shots[replay.now];
  if (shot) return { subject: `Step ${replay.now}`, facts: [shot.text], acted: shot.lines };
  const steps = [...replay.steps(replay.now)];
  const facts = steps.map((step) => sentence(replay, step, position(replay, step.to)));
  const acted = [...new Set(steps.flatMap((step) => step.lines))];
  if (steps.length) return { subject: `Step ${replay.now}`, facts, acted };
  const reason = replay.isCutShort ? "This trail is long: only its first steps can be played." : "Nothing moves here.";
  return { subject: "The whole board", facts: [reason], acted };
}

/** Why no recorded step comes to a cell. @param {Replay} replay */
function absence(replay) {
  const [light, traveller] = replay.view.trails;
  if (replay.isCutShort) return ["None of the recorded steps comes here."];
  const ofTraveller =
    traveller?.course === "route" ? "The route shown goes another way." : "The traveller never gets here.";
  return [...(light ? ["No light arrives here."] : []), ...(traveller ? [ofTraveller] : [])];
}

/** @param {Replay} replay @param {number} place */
export function cellFacts(replay, place) {
  const { view } = replay;
  const [piece, bits, price] = [replay.piece(place), replay.badges[place], view.prices[place]];
  const label = piece.isCalledByText ? `'${replay.text(place)}' ${piece.label}` : piece.label;
  const keys = view.legend.filter((key) => (key.badge ?? 0) & bits);
  const things = replay.film?.at(place).map((sprite) => replay.film?.sprites[sprite].name) ?? [];
  const traits = [
    label,
    ...things,
    ...(view.overlay[place]?.facts ?? []),
    ...(price ? [`price ${price}`] : []),
    ...keys.map((key) => key.label.replace(/: \d+ cells?$/, "")),
  ];
  const arrivals = [...replay.stepsAt("to", place)].map(({ frame, step }) => {
    return { frame, text: sentence(replay, step, `step ${frame}`) };
  });
  // A step's first line is the one that sent it out of the cell.
  const departures = [...replay.stepsAt("from", place)].flatMap(({ step }) => step.lines.slice(0, 1));
  return {
    subject: `${position(replay, place)} ${traits.join(" · ")}`,
    arrivals,
    facts: arrivals.length ? [] : absence(replay),
    declared: [...new Set([...piece.lines, ...departures])],
  };
}
