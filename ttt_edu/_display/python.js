const SILENCE_MS = 4000;
const SILENT = "Python has not answered. Wait for any running cell, or choose Kernel > Interrupt Kernel. " +
  "If that does nothing, restart the kernel.";
const UNHEARD = "Python missed that, so try again. If the kernel has restarted, what it held is lost: " +
  "run the cells down to this one to start afresh.";
const GONE = "Python has restarted or stopped, and what it held is lost. " +
  "Run the cells down to this one to start afresh, which also erases what you see here.";
const ENDED_STATUSES = ["starting", "restarting", "autorestarting", "dead"];

/**
 * The line to Python. `report(text)` shows what has gone wrong, or "" if nothing has.
 * In a view, None is null from a server but a missing key in JupyterLite, so test it with `== null`.
 */
function connect(model, report) {
  // Only JupyterLab shows a widget its kernel. Elsewhere, the next message finds out that it has gone.
  const kernel = model.widget_manager?.kernel;
  const stopListeners = [];
  let silence;
  let isHeard = false;
  let isGone = false;

  function showError() {
    if (!isGone) report(model.get("error"));
  }
  function stop(reason) {
    clearTimeout(silence);
    report(isGone ? GONE : reason);
    for (const listener of stopListeners) listener();
  }
  function end() {
    isGone = true;
    stop();
  }
  /** The kernel says when it takes up a message and when it is done, even if no widget got it. */
  function status({ content }) {
    if (content.execution_state === "busy") isHeard = false;
    else if (!isHeard) stop(UNHEARD);
    else if (model.get("error")) stop(model.get("error"));
  }
  /** When a cell fails or is interrupted, JupyterLite drops the waiting messages without a word. */
  function keepWaiting() {
    report(SILENT);
    const isIdle = () => kernel?.status === "idle" && kernel.connectionStatus === "connected";
    silence = setTimeout(() => (isIdle() ? stop(UNHEARD) : keepWaiting()), SILENCE_MS);
  }
  function send(action, details = {}) {
    if (isGone) return stop();
    clearTimeout(silence);
    silence = setTimeout(keepWaiting, SILENCE_MS);
    try {
      model.send({ action, ...details }, { iopub: { status } });
    } catch {
      end();
    }
  }
  /** Call paint(view) now and for each new view. Its `ifStopped` replaces what would look busy. */
  function watch(paint) {
    const view = () => model.get("view");
    const repaint = () => Object.keys(view()).length && paint(view());
    model.on("change:view", repaint);
    stopListeners.push(() => isGone && view().ifStopped && paint({ ...view(), ...view().ifStopped }));
    repaint();
  }

  model.on("change:error", showError);
  model.on("msg:custom", () => {
    isHeard = true;
    clearTimeout(silence);
    showError();
  });
  kernel?.statusChanged?.connect((_, now) => ENDED_STATUSES.includes(now) && end());
  kernel?.disposed?.connect(end);
  showError();
  // `onStop` is for a widget that waits for a view: the action failed, and none may come.
  return { send, watch, onStop: (listener) => stopListeners.push(listener) };
}
