// The address says what is on show: #/SCREEN/ID, and ?KIND=ITEM for what is open beside it.

const ADDRESS = /^#\/([a-z]*)(?:\/([\w-]+))?(?:\?([a-z]+)=([\w-]+)(&quiet)?)?$/;

export function place() {
  const [, screen, id, kind, item, quiet] = location.hash.match(ADDRESS) ?? [];
  return { screen: screen || "new", id, kind, item, quiet: Boolean(quiet) };
}

/** The present screen with that beside it, or with nothing. */
export function beside(kind, item) {
  const { screen, id } = place();
  return `#/${screen}${id ? `/${id}` : ""}${kind ? `?${kind}=${item}` : ""}`;
}

/** Opens an artifact without taking the focus, if there is room for it and nothing else is open. */
export function offerBeside(artifact) {
  if (!place().kind && matchMedia("(min-width: 1100px)").matches)
    location.replace(`${beside("artifact", artifact)}&quiet`);
}

export function threadsOnShow() {
  const { screen, id, kind, item } = place();
  return [screen === "thread" && id, kind === "thread" && item].filter(Boolean);
}
