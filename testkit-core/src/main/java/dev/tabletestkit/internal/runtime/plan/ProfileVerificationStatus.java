package dev.tabletestkit.internal.runtime.plan;

import java.io.Serializable;

/** Whether a stand-in is verified to produce the same job graph as its real connector. */
public record ProfileVerificationStatus(String connector, boolean verified)
        implements Serializable {
    public static final ProfileVerificationStatus BUILT_IN =
            new ProfileVerificationStatus("", true);
}
