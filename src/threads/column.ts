/** A list of i32 that grows, in a quarter of the memory that an array of numbers may take. */
export class IntColumn {
  length = 0;
  private held = new Int32Array(1024);

  push(value: number): void {
    if (this.length === this.held.length) {
      const larger = new Int32Array(2 * this.length);
      larger.set(this.held);
      this.held = larger;
    }
    this.held[this.length++] = value;
  }

  at(index: number): number {
    return this.held[index]!;
  }

  get values(): Int32Array {
    return this.held.subarray(0, this.length);
  }
}
