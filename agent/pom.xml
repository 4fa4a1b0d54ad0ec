<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.holdup</groupId>
    <artifactId>holdup</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>holdup-agent</artifactId>
  <description>The Java agent that records contention inside the user's JVM.</description>

  <properties>
    <maven.compiler.release>${holdup.recorded.release}</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.holdup</groupId>
      <artifactId>holdup-probe</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.holdup</groupId>
      <artifactId>holdup-jfr</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-analysis</artifactId>
      <version>9.11.1</version>
    </dependency>
    <dependency>
      <groupId>tools.profiler</groupId>
      <artifactId>async-profiler</artifactId>
      <version>4.6</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <!-- An old JVM must be able to load the agent's entry point, or it would not start. -->
          <execution>
            <id>entry-point</id>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <release>8</release>
              <compileSourceRoots>
                <compileSourceRoot>${project.basedir}/src/main/java8</compileSourceRoot>
              </compileSourceRoots>
              <compilerArgs combine.children="append">
                <arg>-Xlint:-options</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The packages that the agent opens to itself in a recorded JVM. -->
          <argLine>
            --add-opens java.base/java.lang=ALL-UNNAMED
            --add-opens java.base/java.util.concurrent.locks=ALL-UNNAMED
            --add-opens java.base/jdk.internal.vm=ALL-UNNAMED
          </argLine>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/holdup-agent.jar</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>module-info.class</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/maven/**</exclude>
                  </excludes>
                </filter>
                <!-- The agent rewrites chunks, and does not decode constants or events. -->
                <filter>
                  <artifact>dev.holdup:holdup-jfr</artifact>
                  <excludes>
                    <exclude>dev/holdup/jfr/ConstantPools*</exclude>
                    <exclude>dev/holdup/jfr/Event.class</exclude>
                    <exclude>dev/holdup/jfr/EventScanner*</exclude>
                    <exclude>dev/holdup/jfr/Struct*</exclude>
                  </excludes>
                </filter>
              </filters>
              <!-- The JVM puts this jar on the class path of the program, where nothing may shadow its own classes. -->
              <relocations>
                <relocation>
                  <pattern>org.objectweb.asm</pattern>
                  <shadedPattern>dev.holdup.agent.shaded.asm</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>dev.holdup.probe</pattern>
                  <shadedPattern>dev.holdup.agent.shaded.probe</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>dev.holdup.jfr</pattern>
                  <shadedPattern>dev.holdup.agent.shaded.jfr</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>one.profiler</pattern>
                  <shadedPattern>dev.holdup.agent.shaded.profiler</shadedPattern>
                </relocation>
                <relocation>
                  <rawString>true</rawString>
                  <pattern>^([a-z0-9-]+)/libasyncProfiler\.so$</pattern>
                  <shadedPattern>dev/holdup/agent/native/$1.so</shadedPattern>
                </relocation>
                <!-- Every module and class loader can see java.lang, so rewritten code can always reach the bridge. -->
                <relocation>
                  <pattern>dev.holdup.agent.hook.HoldupBridge</pattern>
                  <shadedPattern>java.lang.HoldupBridge</shadedPattern>
                </relocation>
              </relocations>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <manifestEntries>
                    <Premain-Class>dev.holdup.agent.Agent</Premain-Class>
                    <Agent-Class>dev.holdup.agent.Agent</Agent-Class>
                    <Can-Retransform-Classes>true</Can-Retransform-Classes>
                  </manifestEntries>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
