-- Each forge has a hold of its own, under its name.
ALTER TABLE holds DROP CONSTRAINT holds_service_check;
