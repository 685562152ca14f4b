/* A strict reader of the XML and HTML that demescope writes. */
#ifndef TESTS_SUPPORT_MARKUP_H
#define TESTS_SUPPORT_MARKUP_H

/* Fails unless tags nest, attributes are quoted, and the text has only numeric references and no
 * control character but the newline. */
void assert_well_formed(const char *markup);

#endif
