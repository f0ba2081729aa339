/**
 * Merges sums, given in the table's order, along a binary tree that their count alone decides.
 * The leaves from a multiple of 2^k up to the next form a subtree, so any executor may sum
 * such a run elsewhere and still get the same digits.
 */
export class MergeTree<Sum> {
  private readonly merge: (earlier: Sum, later: Sum) => Sum;
  /** The finished subtrees, largest first. */
  private readonly subtrees: Sum[] = [];
  private leaves = 0;

  constructor(merge: (earlier: Sum, later: Sum) => Sum) {
    this.merge = merge;
  }

  add(sum: Sum): void {
    let joined = sum;
    for (let rest = ++this.leaves; rest % 2 === 0; rest /= 2) joined = this.merge(this.subtrees.pop() as Sum, joined);
    this.subtrees.push(joined);
  }

  /** Call once, after at least one leaf. */
  total(): Sum {
    return this.subtrees.reduceRight((later, earlier) => this.merge(earlier, later));
  }
}
