import Display

extension Asset {
    /// Keeps a page up to date. Everything else works without it.
    static let script: Fragment = #"""
        "use strict";

        const LEAST_PAUSE = 1000;
        // Ages move on, and a change under a threshold has no event.
        const LONGEST_PAUSE = 10000;
        const main = document.querySelector("main");
        const button = document.getElementById("live");
        const outage = document.getElementById("outage");

        let source = null;
        let timer = null;
        let isPaused = false;
        let isLoading = false;
        let hasNews = false;
        let earliest = Date.now() + LEAST_PAUSE;

        // Makes `old` like `fresh` with few edits, so that focus, selection and scrolling stay.
        function patch(old, fresh) {
          if (old.nodeType !== Node.ELEMENT_NODE) {
            if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
            return;
          }
          for (const name of old.getAttributeNames()) {
            if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
          }
          for (const { name, value } of fresh.attributes) {
            if (old.getAttribute(name) !== value) old.setAttribute(name, value);
          }
          const ids = new Set([...fresh.children].map((child) => child.id));
          for (const child of [...old.children]) {
            if (child.id && !ids.has(child.id)) child.remove();
          }
          let next = old.firstChild;
          for (const child of [...fresh.childNodes]) {
            if (next && next.nodeName === child.nodeName && next.id === child.id) {
              patch(next, child);
              next = next.nextSibling;
            } else {
              old.insertBefore(child, next);
            }
          }
          while (next) {
            const unwanted = next;
            next = next.nextSibling;
            unwanted.remove();
          }
        }

        function report(trouble) {
          outage.hidden = !trouble;
          outage.textContent = trouble ? `${trouble}, so this page may be out of date. Trying again…` : "";
          const state = isPaused ? "paused" : trouble ? "offline" : "live";
          button.textContent = state;
          button.className = state;
          button.hidden = false;
        }

        async function load() {
          if (isLoading) return;
          const start = Date.now();
          isLoading = true;
          hasNews = false;
          try {
            const response = await fetch(location.href, { signal: AbortSignal.timeout(60000) });
            if (response.status >= 500) {
              report("The daemon does not answer");
            } else if (!isPaused) {
              const page = new DOMParser().parseFromString(await response.text(), "text/html");
              patch(main, page.querySelector("main"));
              document.title = page.title;
              report(null);
            }
          } catch {
            report("The site does not answer");
          }
          isLoading = false;
          // A page that is slow to make is asked for less often.
          earliest = Date.now() + Math.min(Math.max(LEAST_PAUSE, 5 * (Date.now() - start)), LONGEST_PAUSE);
          plan();
        }

        function plan() {
          clearTimeout(timer);
          if (source) timer = setTimeout(load, hasNews ? earliest - Date.now() : LONGEST_PAUSE);
        }

        function hear() {
          hasNews = true;
          plan();
        }

        // A hidden tab costs nothing, and leaves its connection to the others.
        function listen() {
          source?.close();
          source = isPaused || document.hidden ? null : new EventSource("/live");
          for (const type of ["open", "message", "error"]) source?.addEventListener(type, hear);
          plan();
        }

        button.addEventListener("click", () => {
          isPaused = !isPaused;
          report(null);
          listen();
        });
        document.addEventListener("visibilitychange", listen);
        document.addEventListener("keydown", (event) => {
          const search = document.querySelector("input[type=search]");
          if (event.key !== "/" || !search || event.target === search) return;
          event.preventDefault();
          search.focus();
        });
        report(null);
        listen();

        """#
}
