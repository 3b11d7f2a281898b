import { Signal } from "../../common/signal.js";

/** Whether anyone can see the page: its tab is in front and, if it is in a frame, that is scrolled into view. */
export class Sight {
  isSeen = false;
  changed = new Signal();

  watch() {
    let inView = false;
    const update = () => {
      const isSeen = inView && !document.hidden;
      if (isSeen === this.isSeen) return;
      this.isSeen = isSeen;
      this.changed.emit();
    };
    // With no root it goes by the browser's window, even from a frame of another origin.
    new IntersectionObserver((entries) => {
      inView = entries[entries.length - 1].isIntersecting;
      update();
    }).observe(document.documentElement);
    document.addEventListener("visibilitychange", update);
  }
}
