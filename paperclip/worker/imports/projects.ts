import { readdir, realpath } from "node:fs/promises";
import { isAbsolute } from "node:path";
import type { Company } from "../company.ts";
import { HostFailure, noneIfMissing } from "../errors.ts";
import type { Projects, Served } from "../wit.ts";
import { isOpenProject } from "./privacy.ts";
import { uuid } from "./rows.ts";

const PROJECTS = `
  select p.id, p.name from public.projects p
  where p.company_id = $1 and p.archived_at is null and ${isOpenProject("p")} order by p.created_at`;

const EXISTS = `
  select 1 from public.projects p where p.company_id = $1 and p.id = $2 and ${isOpenProject("p")}`;

export function projects(company: Company): Served<typeof Projects> {
  async function workspace(id: string) {
    const [exists] = await company.query(EXISTS, uuid(id));
    const primary = exists
      ? await company.paperclip.projects.getPrimaryWorkspace(id, company.id)
      : null;
    if (!primary) throw new HostFailure({ tag: "not-found" });
    if (!isAbsolute(primary.path)) return undefined;
    // The first run in a project that has no folder leaves an empty one.
    const names = await readdir(primary.path).catch(noneIfMissing);
    return names?.some((name) => !name.startsWith(".")) ? realpath(primary.path) : undefined;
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
