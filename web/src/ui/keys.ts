const onMac = /Mac/.test(navigator.platform);

/** Writes a shortcut as this machine's keyboard has it. */
export const shortcut = (keys = ""): string => keys.replace("Ctrl+", onMac ? "⌘" : "Ctrl+");
