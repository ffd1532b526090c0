package dev.tabletestkit.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Collection;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * File attributes used to detect a modification. {@code fileKey} changes when an editor saves by
 * renaming another file over this one.
 */
record FileStamp(long size, FileTime lastModified, @Nullable Object fileKey) {
    static final FileStamp ABSENT = new FileStamp(-1, FileTime.fromMillis(0), null);

    static FileStamp of(Path file) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return new FileStamp(
                    attributes.size(), attributes.lastModifiedTime(), attributes.fileKey());
        } catch (IOException e) {
            return ABSENT;
        }
    }

    static Map<Path, FileStamp> ofAll(Collection<Path> files) {
        return files.stream().distinct().collect(Collectors.toMap(file -> file, FileStamp::of));
    }
}
