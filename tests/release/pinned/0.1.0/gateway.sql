BEGIN TRANSACTION;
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
INSERT INTO "gateway_version" VALUES('0001');
COMMIT;
