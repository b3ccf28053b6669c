import { realpath } from "node:fs/promises";
import { isAbsolute } from "node:path";
import type { Company } from "../company.ts";
import { HostFailure, noneIfMissing } from "../errors.ts";
import type { Projects, Served } from "../wit.ts";
import { uuid } from "./rows.ts";

const PROJECTS = `
  select id, name from public.projects
  where company_id = $1 and archived_at is null order by created_at`;

export function projects(company: Company): Served<typeof Projects> {
  async function workspace(id: string) {
    const primary = await company.paperclip.projects.getPrimaryWorkspace(uuid(id), company.id);
    if (!primary) throw new HostFailure({ tag: "not-found" });
    return isAbsolute(primary.path) ? realpath(primary.path).catch(noneIfMissing) : undefined;
  }

  return {
    all: () => company.query<Projects.Project>(PROJECTS),
    workspace,
    async realPaths(id, paths) {
      const root = await workspace(id);
      if (root === undefined) return paths.map(() => undefined);
      // Not `path.join`, which would resolve `link/..` without following the link.
      const fromRoot = (path: string) => (isAbsolute(path) ? path : `${root}/${path}`);
      return Promise.all(paths.map((path) => realpath(fromRoot(path)).catch(noneIfMissing)));
    },
  };
}
