package dev.holdup.cli.release;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Adds stack maps to the Java 5 class files of a library, such as picocli. An AOT cache leaves out such classes and all
 * that implement them, and the JVM would load and verify them at every start.
 */
final class ClassFileUpgrader {
    private ClassFileUpgrader() {}

    /** The argument is a jar, which is rewritten in place. */
    static void main(String[] arguments) throws IOException {
        try (FileSystem jar = FileSystems.newFileSystem(Path.of(arguments[0]));
                Stream<Path> entries = Files.walk(jar.getPath("/"))) {
            for (Path file :
                    entries.filter(entry -> entry.toString().endsWith(".class")).toList()) {
                ClassModel model = ClassFile.of().parse(file);
                if (model.majorVersion() < ClassFile.JAVA_6_VERSION) {
                    Files.write(file, upgradeClass(model));
                }
            }
        }
    }

    private static byte[] upgradeClass(ClassModel model) {
        ClassTransform setVersion = (builder, element) -> builder.with(
                element instanceof ClassFileVersion ? ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0) : element);
        // Rebuilding a method's code generates its stack map.
        return ClassFile.of(ClassFile.StackMapsOption.GENERATE_STACK_MAPS)
                .transformClass(
                        model, setVersion.andThen(ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)));
    }
}
