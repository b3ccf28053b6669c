/** What Kiki adds to Paperclip's UI: one export for each slot in `plugin.toml`. */

export { KikiPage } from "./page/page.tsx";
export { KikiSettings } from "./settings/settings.tsx";
export { KikiIssuePanel, KikiIssueTab } from "./slots/issue.tsx";
export { KikiSidebarEntry } from "./slots/sidebar.tsx";
export { KikiWidget } from "./slots/widget.tsx";
