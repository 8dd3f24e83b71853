Object.assign(document.querySelector("[data-print]"), { hidden: false, onclick: () => window.print() });
