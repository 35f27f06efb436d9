// Conveniences only: the page works without them.

const POLL_MILLISECONDS = 1500;
const { version, versionUrl } = document.body.dataset;

// A reload must not send a refused edit again.
history.replaceState(null, "", location.href);

// Sending a form loads a new page, which should open where this one was left.
addEventListener("submit", () => sessionStorage.setItem("scroll", scrollY));
if (sessionStorage.getItem("scroll") && !document.querySelector("[role=alert]")) {
  scrollTo(0, Number(sessionStorage.getItem("scroll")));
}
sessionStorage.removeItem("scroll");

document.querySelector("textarea")?.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    event.target.form.requestSubmit();
  }
});

// A reload would lose what has been typed, or cancel an edit that is on its way.
let inUse = false;
addEventListener("input", () => (inUse = true));
addEventListener("submit", () => (inUse = true));

async function followTheDisk() {
  if (!document.hidden) {
    const now = await fetch(versionUrl).then((answer) => answer.json()).catch(() => null);
    const outdated = now !== null && now.version !== version;
    document.getElementById("stopped").hidden = now !== null;
    document.getElementById("outdated").hidden = !(outdated && inUse);
    if (outdated && !inUse) return location.reload();
  }
  setTimeout(followTheDisk, POLL_MILLISECONDS);
}

if (version) setTimeout(followTheDisk, POLL_MILLISECONDS);
