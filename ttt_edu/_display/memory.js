const MEMORY_FORMAT = 1;

function fingerprint(value) {
  const text = JSON.stringify(value);
  let hash = 0;
  for (let i = 0; i < text.length; i += 1) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
  return hash;
}

/**
 * In JupyterLite a reload ends the kernel, and running the cell again makes a new widget. If it
 * looks just as one did in this tab under another kernel, it takes over what that one kept.
 * Returns a function that names this widget as the one to take over from.
 */
function inherit(model, prefix) {
  const { kernel, context } = model.widget_manager ?? {};
  if (!kernel) return () => {};
  const look = `ttt-edu ${context?.path} ${fingerprint(model.get("view"))}`;
  const bequeath = () => sessionStorage.setItem(look, JSON.stringify({ kernel: kernel.id, prefix }));
  try {
    const earlier = JSON.parse(sessionStorage.getItem(look));
    if (earlier && earlier.kernel !== kernel.id) {
      for (const key of Object.keys(localStorage).filter((each) => each.startsWith(earlier.prefix))) {
        const value = localStorage.getItem(key);
        localStorage.removeItem(key);
        localStorage.setItem(key.replace(earlier.prefix, prefix), value);
      }
      bequeath();
    }
  } catch {
    // With storage switched off, the widget starts afresh.
  }
  return bequeath;
}

/** What a widget keeps in the browser, so that a reload loses nothing that Python never knew. */
function memoryOf(model) {
  const prefix = `ttt-edu ${model.get("identity")} `;
  const bequeath = inherit(model, prefix);
  const known = new Map();

  function read(name) {
    try {
      const { format, value } = JSON.parse(localStorage.getItem(prefix + name));
      return format === MEMORY_FORMAT ? value : null;
    } catch {
      return null; // Nothing is stored, or it is damaged, or storage is switched off.
    }
  }
  /** The value kept under `name`, or `initial` if there is none of the same type. */
  function recall(name, initial) {
    const stored = read(name);
    const value = stored?.constructor === initial.constructor ? stored : initial;
    known.set(name, JSON.stringify(value));
    return value;
  }
  function keep(name, value) {
    // A widget that is only looked at takes no room.
    if (known.get(name) === JSON.stringify(value)) return;
    known.set(name, JSON.stringify(value));
    try {
      localStorage.setItem(prefix + name, JSON.stringify({ format: MEMORY_FORMAT, value }));
      bequeath();
    } catch {
      // With storage full or switched off, the widget still works until the next reload.
    }
  }
  /** Put a checkbox or a menu back as it was left, and keep its changes. */
  function attach(name, control) {
    const property = control.type === "checkbox" ? "checked" : "selectedIndex";
    const initial = control[property];
    control[property] = recall(name, initial);
    if (control.selectedIndex < 0) control.selectedIndex = initial;
    control.addEventListener("change", () => keep(name, control[property]));
  }
  return { recall, keep, attach };
}
