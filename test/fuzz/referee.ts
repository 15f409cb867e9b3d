import assert from 'node:assert';

const numbersAfter = (mark: string, text: string) =>
  [...text.matchAll(new RegExp(`${mark}@(\\d+)`, 'g'))].map(([, at]) => Number(at));

/** Watches one run from outside, as the user and the back end see it, and fails when an invariant is broken. */
export class Referee {
  /** The numbers of the writes that were made and not undone. */
  private readonly standing = new Set<number>();
  private readonly made = new Set<number>();
  /** For each confirmation that got a yes, the slots as they then were. */
  private readonly agreed = new Map<number, object>();
  private standingBefore: number[] = [];
  private undone = false;
  private mayUndo = false;

  constructor(private readonly armsOf: Map<number, string[]>) {}

  agrees(question: string, slots: object) {
    for (const at of numbersAfter('CONFIRM', question)) this.agreed.set(at, structuredClone(slots));
  }

  /** A cancel, a refused approval or a write that failed for good. */
  allowsUndo() {
    this.mayUndo = true;
  }

  /** A call has reached the back end. `works` says that it takes effect there. */
  sees(name: string, args: object, works: boolean) {
    const at = Number(/\d+/.exec(name));
    if (name.includes('undo')) {
      assert(this.made.has(at), `${name} undoes what was not done`);
      this.undone = true;
      return void (works && this.standing.delete(at));
    }
    this.assertNotSealed(name, at, [...this.standing]);
    if (!name.startsWith('job.w')) return;
    assert(!this.made.has(at), `${name} is made twice`);
    const confirmation = parseInt(this.armsOf.get(at).findLast((arm) => arm.endsWith(':yes')));
    assert(this.agreed.has(confirmation), `${name} has no yes`);
    const latest = [...this.agreed.values()];
    const values = Object.entries(args).filter(([key]) => key !== 'code');
    const confirmed = latest.some((slots) => values.every(([key, value]) => slots[key] === value));
    assert(confirmed, `${name} has values that nobody confirmed`);
    if (works) for (const set of [this.standing, this.made]) set.add(at);
  }

  hears(text: string) {
    for (const mark of ['DENY', 'DECLINED', 'SAY', 'HAPPY'])
      for (const at of numbersAfter(mark, text))
        this.assertNotSealed(`${mark}@${at}`, at, this.standingBefore);
    // An undo that fails keeps its cause back until it has been tried again.
    if (text.includes('DENY@') || /try again/i.test(text))
      this.mayUndo ||= this.undone || text.includes('DENY@');
    assert(this.mayUndo || !this.undone, 'a write is undone with no failure and no cancel');
    this.standingBefore = [...this.standing];
  }

  /** A run that was left must say which of its writes stand. */
  hearsCancel(text: string) {
    for (const at of this.standing)
      assert(numbersAfter('WRITE', text).includes(at), `the cancel hides write ${at}`);
  }

  private assertNotSealed(what: string, at: number, writes: number[]) {
    for (const write of writes) {
      assert(at >= write, `${what} comes before write ${write}, which is made`);
      const sideOf = new Map(this.armsOf.get(write).map((arm) => arm.split(':') as [string, string]));
      const crosses = this.armsOf.get(at).some((arm) => {
        const [branch, side] = arm.split(':');
        return (sideOf.get(branch) ?? side) !== side;
      });
      assert(!crosses, `${what} is in another arm than write ${write}`);
    }
  }
}
