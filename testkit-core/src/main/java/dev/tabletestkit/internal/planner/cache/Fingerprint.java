package dev.tabletestkit.internal.planner.cache;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;

/**
 * A digest of pure data.
 *
 * @param functions the user functions in the data, as instances or class names. The digest contains
 *     only their indexes
 * @param foldedConstants whether the data has a statement whose parsing folded a constant
 * @param boundToKit whether the data references one kit's objects, so that other kits must not use
 *     it
 */
@SuppressWarnings("ArrayRecordComponent")
record Fingerprint(
        byte[] digest, List<Object> functions, boolean foldedConstants, boolean boundToKit) {
    private static final MessageDigest PROTOTYPE = createSha256();

    private static MessageDigest createSha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(
                    "The JVM does not provide the required algorithm SHA-256.", e);
        }
    }

    static MessageDigest newDigest() {
        try {
            return (MessageDigest) PROTOTYPE.clone();
        } catch (CloneNotSupportedException e) {
            return createSha256();
        }
    }
}
