#if OPEN
CALL(__FILE__,
