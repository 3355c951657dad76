/** Lets a style element through the page's content security policy. */
export const nonce: string = document.querySelector<HTMLMetaElement>("meta[name=style-nonce]")?.content ?? "";
