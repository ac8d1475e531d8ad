BEGIN TRANSACTION;
CREATE TABLE gateway_names (
	learner VARCHAR(64) NOT NULL, 
	format SMALLINT NOT NULL, 
	name TEXT NOT NULL, 
	PRIMARY KEY (learner)
);
CREATE TABLE gateway_sessions (
	learner VARCHAR(64) NOT NULL, 
	digest VARCHAR(64) NOT NULL, 
	format SMALLINT NOT NULL, 
	groups JSON NOT NULL, 
	id_token TEXT NOT NULL, 
	expires DATETIME NOT NULL, 
	PRIMARY KEY (learner, digest), 
	UNIQUE (digest)
);
CREATE TABLE gateway_tokens (
	learner VARCHAR(64) NOT NULL, 
	id VARCHAR(64) NOT NULL, 
	format SMALLINT NOT NULL, 
	digest VARCHAR(64) NOT NULL, 
	label TEXT NOT NULL, 
	created DATETIME NOT NULL, 
	expires DATETIME, 
	revoked BOOLEAN NOT NULL, 
	PRIMARY KEY (learner, id), 
	UNIQUE (digest)
);
CREATE TABLE gateway_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT gateway_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "gateway_version" VALUES('0002');
CREATE INDEX ix_gateway_sessions_expires ON gateway_sessions (expires);
COMMIT;
