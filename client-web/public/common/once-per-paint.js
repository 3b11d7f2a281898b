/**
 * Returns a function that schedules `work` for the next animation frame, once, however often it is called.
 * @param {(now: number) => void} work
 */
export function oncePerPaint(work) {
  let asked = false;
  return () => {
    if (asked) return;
    asked = true;
    requestAnimationFrame((now) => {
      asked = false;
      work(now);
    });
  };
}
