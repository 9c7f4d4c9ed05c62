// What cli/server/ does for a local JupyterLab, and what a kernel in the browser calls for.
(() => {
  const WIDGET_VIEW = "application/vnd.jupyter.widget-view+json";
  const MILLISECONDS_TO_STOP = 1500;
  const NARROW = 1100; // Below this, pictures have no room beside the list of files.

  /** No kernel outlives its page, so a saved widget is shown as its still. */
  function showStills({ contents }) {
    const get = contents.get.bind(contents);
    contents.get = async (...request) => {
      const file = await get(...request);
      const outputs = (file.content?.cells ?? []).flatMap((cell) => cell.outputs ?? []);
      for (const { data } of outputs) {
        if (data?.[WIDGET_VIEW]?.ttt_edu_kernel !== undefined) delete data[WIDGET_VIEW];
      }
      return file;
    };
  }

  /** Interrupt can't reach a running cell here. If one goes on, offer what does stop it. */
  function offerRestart(app) {
    app.commands.commandExecuted.connect((_, { id }) => {
      if (id !== "notebook:interrupt-kernel") return;
      const kernel = app.shell.currentWidget?.sessionContext?.session?.kernel;
      const answer = kernel?.requestKernelInfo();
      const timer = setTimeout(() => app.commands.execute("notebook:restart-kernel"), MILLISECONDS_TO_STOP);
      const cancel = () => clearTimeout(timer);
      Promise.resolve(answer).then(cancel, cancel); // A restart rejects it.
    });
  }

  /** On a small screen, put the list of files away whenever a file has been opened. */
  function makeRoom({ commands, restored, shell }) {
    const collapse = () => innerWidth < NARROW && shell.collapseLeft();
    restored.then(collapse);
    commands.commandExecuted.connect((_, { id, result }) => {
      if (id === "docmanager:open" || id === "filebrowser:go-to-path") result.then(() => restored).then(collapse);
    });
  }

  const plugin = {
    id: "ttt-edu:site",
    autoStart: true,
    activate(app) {
      showStills(app.serviceManager);
      offerRestart(app);
      makeRoom(app);
      navigator.storage?.persist?.(); // Otherwise a browser that is short of room may drop the work.
    },
  };

  // The shape in which JupyterLab expects a prebuilt extension.
  (window._JUPYTERLAB ??= {})["ttt-edu"] = { init() {}, get: async () => () => ({ __esModule: true, default: plugin }) };
})();
