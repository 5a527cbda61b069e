-- What pg_dump gives of format 1, on a server whose transaction ids are far ahead.
CREATE SCHEMA dumped;
CREATE TABLE dumped.openclaw_files (
    id bigint NOT NULL,
    tenant text NOT NULL COLLATE pg_catalog."C",
    path text NOT NULL COLLATE pg_catalog."C",
    parent text COLLATE pg_catalog."C",
    size bigint,
    version uuid DEFAULT gen_random_uuid() NOT NULL,
    changed xid8 DEFAULT pg_current_xact_id() NOT NULL,
    pruned xid8
);
ALTER TABLE dumped.openclaw_files ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME dumped.openclaw_files_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE UNLOGGED TABLE dumped.openclaw_locks (
    tenant text NOT NULL,
    path text NOT NULL,
    holder bigint NOT NULL
);
CREATE TABLE dumped.openclaw_pieces (
    file bigint NOT NULL,
    start bigint NOT NULL,
    data bytea NOT NULL
);
CREATE TABLE dumped.openclaw_schema (
    version integer NOT NULL
);
INSERT INTO dumped.openclaw_files OVERRIDING SYSTEM VALUE VALUES (1, 'default', '/', NULL, NULL, '7c380d28-44f7-4301-997b-8241781010cd', '900000000', NULL);
INSERT INTO dumped.openclaw_files OVERRIDING SYSTEM VALUE VALUES (2, 'default', '/ws', '/', NULL, '5f0c4325-847d-4888-9f0b-85513728fc09', '900000000', NULL);
INSERT INTO dumped.openclaw_files OVERRIDING SYSTEM VALUE VALUES (3, 'default', '/ws/MEMORY.md', '/ws', 22, 'ac62087b-4ac9-47d7-a543-1c54f65fea93', '900000000', NULL);
INSERT INTO dumped.openclaw_pieces VALUES (3, 0, '\x2d20546865206b6574746c6520697320626c75652e0a');
INSERT INTO dumped.openclaw_schema VALUES (1);
SELECT pg_catalog.setval('dumped.openclaw_files_id_seq', 3, true);
ALTER TABLE ONLY dumped.openclaw_files
    ADD CONSTRAINT openclaw_files_pkey PRIMARY KEY (id);
ALTER TABLE ONLY dumped.openclaw_files
    ADD CONSTRAINT openclaw_files_tenant_path_key UNIQUE (tenant, path);
ALTER TABLE ONLY dumped.openclaw_locks
    ADD CONSTRAINT openclaw_locks_pkey PRIMARY KEY (tenant, path);
ALTER TABLE ONLY dumped.openclaw_pieces
    ADD CONSTRAINT openclaw_pieces_pkey PRIMARY KEY (file, start);
CREATE INDEX openclaw_files_changed_idx ON dumped.openclaw_files USING btree (changed);
CREATE INDEX openclaw_files_parent_tenant_idx ON dumped.openclaw_files USING btree (parent, tenant);
ALTER TABLE ONLY dumped.openclaw_pieces
    ADD CONSTRAINT openclaw_pieces_file_fkey FOREIGN KEY (file) REFERENCES dumped.openclaw_files(id) ON DELETE CASCADE;
