// Making a move by touching its cards and then its target. A move's `steps` each list the places
// of which one must be touched, and its first `loose` steps may come in any order.

/** The steps of a move that are left after these picks, or null if the picks are not of it. */
function stepsLeft(move, picks) {
  const left = move.steps.map((places, index) => ({ places, isLoose: index < move.loose }));
  for (const pick of picks) {
    const step = nextSteps(left).find(({ places }) => places.includes(pick));
    if (!step) return null;
    left.splice(left.indexOf(step), 1);
  }
  return left;
}

function nextSteps(left) {
  return left[0]?.isLoose ? left.filter((step) => step.isLoose) : left.slice(0, 1);
}

export class Picking {
  constructor(moves) {
    this.moves = moves;
    this.picks = [];
    // A card that every move must begin with is picked already, so its targets show at once.
    const first = moves[0]?.steps[0]?.[0];
    const begins = (move) => move.steps.length > 1 && move.loose < 2 && move.steps[0].includes(first);
    this.given = first && moves.every(begins) ? [first] : [];
  }

  /** Takes up picks that were made before the table changed, as far as they still begin a move. */
  resume(picks) {
    this.picks = picks;
    if (!this.candidates.length) this.picks = [];
  }

  get picked() {
    return [...this.given, ...this.picks];
  }

  get candidates() {
    return this.moves.filter((move) => stepsLeft(move, this.picked));
  }

  /** The candidates that need no more touches. */
  get complete() {
    return this.candidates.filter((move) => !stepsLeft(move, this.picked).length);
  }

  get offered() {
    const steps = this.candidates.flatMap((move) => nextSteps(stepsLeft(move, this.picked)));
    return new Set(steps.flatMap((step) => step.places).filter((key) => !this.picked.includes(key)));
  }

  /** Whether touching this place would begin another move. */
  begins(key) {
    return this.moves.some((move) => stepsLeft(move, [...this.given, key]));
  }

  /** Returns the move, if this touch leaves no doubt of it. */
  touch(key) {
    if (this.picks.includes(key)) {
      this.picks = this.picks.filter((pick) => pick !== key);
      if (!this.candidates.length) this.picks = [];
      return null;
    }
    if (this.offered.has(key)) this.picks.push(key);
    else this.picks = this.begins(key) ? [key] : [];
    return this.picks.length && this.candidates.length === 1 ? this.complete[0] : null;
  }
}
