<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.holdup</groupId>
    <artifactId>holdup</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>holdup-jfr</artifactId>
  <description>The JFR chunk format, for the agent and the analyzer. It has no lock concepts.</description>

  <properties>
    <maven.compiler.release>${holdup.recorded.release}</maven.compiler.release>
  </properties>

  <dependencies>
    <!-- Only for decoding constants and events, which the agent does not do. -->
    <dependency>
      <groupId>com.carrotsearch</groupId>
      <artifactId>hppc</artifactId>
      <version>0.13.0</version>
      <optional>true</optional>
    </dependency>
  </dependencies>
</project>
