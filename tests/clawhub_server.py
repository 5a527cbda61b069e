"""ClawHub's API on loopback, as far as installing skills needs it."""

import io
import json
import zipfile
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

COMMIT = "ab" * 20


@dataclass
class Published:
    """`verdict` is laid over a clean one. With `folder`, it is kept there in a repository on GitHub."""

    owner: str
    slug: str
    version: str
    files: dict
    verdict: dict = field(default_factory=dict)
    folder: str = ""

    def archive(self):
        files = {f"repo-{COMMIT}/{self.folder}/{name}": text for name, text in self.files.items()}
        files = (
            files | {f"repo-{COMMIT}/README.md": "Other."}
            if self.folder
            else self.files | {"_meta.json": "{}"}
        )
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in files.items():
                archive.writestr(zipfile.ZipInfo(name), text)
        return packed.getvalue()

    def judged(self):
        about = {"slug": self.slug, "version": self.version, "publisherHandle": self.owner}
        audit = {"overview": "Nothing found.", "securityAuditUrl": "http://127.0.0.1/audit"}
        clean = {
            "ok": True,
            "decision": "pass",
            "reasons": [],
            "security": {"status": "clean", "passed": True},
        }
        return about | audit | clean | self.verdict


class ClawHubServer(ThreadingHTTPServer):
    """`faults` are the next answers, each a status and its headers. Archives are at `downloads`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = self.downloads = f"http://127.0.0.1:{self.server_port}"
        self.releases, self.requests, self.faults = [], [], []

    def publish(self, *about, **more):
        self.releases.append(Published(*about, **more))

    def answer(self, path, query, body):
        parts = path.removeprefix("/api/v1/").split("/")
        if "zip" in parts:
            return 200, next(each for each in self.releases if each.folder).archive()
        if parts == ["search"]:
            found = {(each.owner, each.slug): each for each in self.releases if query["q"] in each.slug}
            rows = [
                {
                    "slug": each.slug,
                    "ownerHandle": each.owner,
                    "version": each.version,
                    "summary": "A \x1b[2Jskill.",
                }
                for each in found.values()
            ]
            others = [row | {"source": "skills-sh"} for row in rows]
            return 200, {"results": [*(row | {"source": "clawhub"} for row in rows), *others]}
        if body:
            (query,) = body["items"]
        slug, owner, version = query.get("slug") or parts[1], query.get("ownerHandle"), query.get("version")
        found = [each for each in self.releases if each.slug == slug and owner in (None, each.owner)]
        if len(owners := sorted({each.owner for each in found})) > 1:
            matches = [{"ownerHandle": each, "slug": slug, "ref": f"@{each}/{slug}"} for each in owners]
            return 409, {
                "code": "AMBIGUOUS_SKILL_SLUG",
                "message": "Ambiguous.",
                "slug": slug,
                "matches": matches,
            }
        if not (found := [each for each in found if version in (None, each.version)]):
            return 404, b"Skill not found"
        return 200, self._about(found[-1], parts[-1], owner)

    def _about(self, release, question, owner):
        slug, version = release.slug, release.version
        if question == "download":
            return release.archive()
        if question == "security-verdicts":
            asked = {"requestedSlug": slug, "requestedVersion": version, "requestedOwnerHandle": owner}
            return {"items": [asked | release.judged()]}
        if question == "verify":
            return {"schema": "clawhub.skill.verify.v1"} | release.judged()
        if question != "install":
            return {
                "skill": {"slug": slug},
                "latestVersion": {"version": version},
                "owner": {"handle": release.owner},
            }
        if release.folder:
            github = {"repo": "some/repo", "path": release.folder, "commit": COMMIT}
            return {"ok": True, "slug": slug, "installKind": "github", "github": github}
        query = urlencode({"slug": slug, "ownerHandle": release.owner, "version": version})
        archive = {"version": version, "downloadUrl": f"{self.downloads}/api/v1/download?{query}"}
        return {"ok": True, "slug": slug, "installKind": "archive", "archive": archive}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, server = urlsplit(self.path), self.server
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        server.requests.append((url.path, self.headers.get("Authorization")))
        if fault := server.faults and server.faults.pop(0):
            (status, headers), answer = fault, b"No."
        else:
            (status, answer), headers = server.answer(url.path, dict(parse_qsl(url.query)), body), {}
        data = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(data)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_GET  # noqa: N815

    def log_message(self, *_):
        pass
