interface Subject {
  kind: string;
  id: string;
  name?: string;
}
interface Finding {
  code: string;
  severity: string;
  subject: Subject;
  path?: string;
  message: string;
  fix: string;
  fingerprint: string;
  location?: { file: string; line: number };
  parts?: Finding[];
  suppression?: object;
}
interface Access {
  path: string;
  writable: boolean;
  stored?: string;
  holder: Subject;
  via: string;
  endVia?: string;
  seen: string;
  route?: { to: Subject; by: string }[];
}
/** The holders that have one power over a path. */
interface Peers {
  heading: string;
  writes: boolean;
  /** Each holder's, as indexes of the review's access. */
  entries: number[][];
}
interface AccessPlace {
  path: string;
  everything?: boolean;
  total: string;
  holders: Peers[];
}
interface Review {
  findings: Finding[];
  access: Access[];
  evidence: {
    path?: string;
    routes?: string;
    partial: boolean;
    notSeen: string[];
    grants?: { counted: boolean; inDoubt?: string[] };
  };
  view: {
    summary: string;
    grants: string;
    total: string;
    holders?: Peers[];
    places?: AccessPlace[];
    remarks: Record<number, string>;
    expired?: string[];
    code?: string[][];
    suppressions: Record<string, string>;
  };
}

interface Results {
  "remit.audit": Review;
}
