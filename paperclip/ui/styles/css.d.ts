/** Paperclip loads a plugin's script and nothing else, so a style sheet is imported as text. */
declare module "*.css" {
  const text: string;
  export default text;
}
